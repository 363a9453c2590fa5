//! Pointers from C.
//!
//! The header asks of each that it is null, or else good for as many elements as its count says
//! until the call returns, and that nothing changes what it points to meanwhile. Every `unsafe`
//! block here rests on that promise, and checks all the rest.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::ptr;

use super::{Result, bad_argument};
use crate::api::client::FsControls;
use crate::api::game::{FsFieldDef, FsHooks};
use crate::api::notice::FsNotice;
use crate::api::shapes::{FsHitboxDef, FsModelDef};
use crate::api::view::{FsContact, FsQuery};

/// A struct that later versions may lengthen. A new member must start at or after the old size,
/// and never in its padding, and its zero must mean what the struct meant without it.
///
/// # Safety
/// It is `repr(C)` and starts with its size as a `usize`. Any of its members may be all zeros.
pub unsafe trait Extensible: Sized {
    /// Checks the size that the caller's copy has.
    fn check_size(name: &str, size: usize) -> Result<usize> {
        // A size that is a multiple of the alignment cannot cut a pointer or a number in two.
        if (1..=size_of::<Self>()).contains(&size) && size.is_multiple_of(align_of::<Self>()) {
            return Ok(size);
        }
        let wanted = format!("set it with sizeof, which is {} for this library", size_of::<Self>());
        Err(bad_argument(format!("{name}->size is {size}; {wanted}")))
    }
}

macro_rules! extensible {
    ($($struct:ty),*) => {$(
        const _: () = assert!(std::mem::offset_of!($struct, size) == 0);
        // SAFETY: each holds only numbers, raw pointers, `Raw`, `Flag` and optional functions.
        unsafe impl Extensible for $struct {}
    )*};
}

extensible!(FsContact, FsControls, FsFieldDef, FsHitboxDef, FsHooks, FsModelDef, FsNotice, FsQuery);

/// A `const T *`. No `T` here has an invalid bit pattern.
#[repr(transparent)]
pub struct In<T>(*const T);

impl<T> In<T> {
    /// A member of a struct for C to read. It is read here only if C hands it back, with its promise.
    pub(crate) fn lend(pointer: *const T) -> Self {
        Self(pointer)
    }

    pub(crate) fn optional(&self, name: &str) -> Result<Option<&T>> {
        Ok(self.slice(name, usize::from(!self.0.is_null()))?.first())
    }

    pub(crate) fn slice(&self, name: &str, count: usize) -> Result<&[T]> {
        if count == 0 {
            return Ok(&[]);
        }
        check(name, self.0, count)?;
        // SAFETY: it is neither null, misaligned nor too long for a slice, and it is as promised.
        Ok(unsafe { std::slice::from_raw_parts(self.0, count) })
    }

    /// A copy, in which the members that the caller's version lacks are zero.
    pub(crate) fn read(&self, name: &str) -> Result<T>
    where
        T: Extensible,
    {
        let (size, mut copy) = (size_at(name, self.0)?, MaybeUninit::<T>::zeroed());
        // SAFETY: the caller has `size` bytes and the copy has as many or more. Each number or
        // pointer is then either the caller's or zero.
        unsafe {
            ptr::copy_nonoverlapping(self.0.cast::<u8>(), copy.as_mut_ptr().cast(), size);
            Ok(copy.assume_init())
        }
    }
}

impl In<c_char> {
    pub(crate) fn text(&self, name: &str) -> Result<&str> {
        check(name, self.0, 1)?;
        // SAFETY: it is not null, and the header asks that text ends in a zero.
        let text = unsafe { CStr::from_ptr(self.0) };
        text.to_str().map_err(|error| bad_argument(format!("{name} is not UTF-8: {error}")))
    }

    pub(crate) fn optional_text(&self, name: &str) -> Result<Option<&str>> {
        (!self.0.is_null()).then(|| self.text(name)).transpose()
    }
}

impl In<In<c_char>> {
    pub(crate) fn texts(&self, name: &str, count: usize) -> Result<Vec<&str>> {
        self.slice(name, count)?.iter().map(|text| text.text(name)).collect()
    }
}

/// A `T *` to write to. Each method checks it and gives the function that writes, so that a bad
/// pointer is refused before anything has changed. No reference is made, so pointers may overlap.
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T> Out<T> {
    pub(crate) fn required(self, name: &str) -> Result<impl FnOnce(T) -> Result + use<T>> {
        check(name, self.0, 1)?;
        self.optional(name)
    }

    pub(crate) fn optional(self, name: &str) -> Result<impl FnOnce(T) -> Result + use<T>> {
        let room = usize::from(!self.0.is_null());
        let fill = self.array(name, room)?;
        Ok(move |value| {
            fill(&mut std::iter::once(value));
            Ok(())
        })
    }

    /// The function writes as many items as fit, and says how many there were.
    pub(crate) fn array(
        self,
        name: &str,
        capacity: usize,
    ) -> Result<impl FnOnce(&mut dyn Iterator<Item = T>) -> usize + use<T>> {
        if capacity > 0 {
            check(name, self.0, capacity)?;
        }
        Ok(move |items: &mut dyn Iterator<Item = T>| {
            items.fold(0, |index, item| {
                if index < capacity {
                    // SAFETY: it is checked above, and promised to have room for `capacity`.
                    unsafe { self.0.add(index).write(item) };
                }
                index + 1
            })
        })
    }

    /// The function writes the members that the caller's version has, and leaves its size.
    pub(crate) fn extensible(self, name: &str) -> Result<impl FnOnce(T) -> Result + use<T>>
    where
        T: Extensible,
    {
        let size = size_at(name, self.0)?;
        Ok(move |value: T| {
            // SAFETY: the caller has `size` bytes, which start with a `usize`, and `value` has as
            // many or more.
            unsafe {
                ptr::copy_nonoverlapping((&raw const value).cast::<u8>(), self.0.cast(), size);
                self.0.cast::<usize>().write(size);
            }
            Ok(())
        })
    }
}

fn size_at<T: Extensible>(name: &str, pointer: *const T) -> Result<usize> {
    check(name, pointer, 1)?;
    // SAFETY: it is neither null nor misaligned, and every version starts with its size.
    T::check_size(name, unsafe { pointer.cast::<usize>().read() })
}

fn check<T>(name: &str, pointer: *const T, count: usize) -> Result {
    let flaw = if pointer.is_null() {
        "is a null pointer"
    } else if !pointer.is_aligned() {
        "is misaligned"
    } else if count > isize::MAX as usize / size_of::<T>() {
        "has a count that no array can have"
    } else {
        return Ok(());
    };
    Err(bad_argument(format!("{name} {flaw}")))
}
