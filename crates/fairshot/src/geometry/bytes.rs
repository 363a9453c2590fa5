//! Little-endian numbers, as a baked level holds them.

use xxhash_rust::xxh3::Xxh3;

use super::{Layers, Surface};
use crate::math::{Position, Vec3};

/// What reading gives. The error says what is wrong with the bytes.
pub(crate) type Read<T> = Result<T, String>;

/// Where bytes go: into a file's body or a hash.
pub(crate) trait Sink: Sized {
    fn bytes(&mut self, bytes: &[u8]);

    fn put(&mut self, value: impl Plain) {
        value.write(self);
    }

    fn count(&mut self, count: usize) {
        self.put(count as u32);
    }

    fn list<T: Plain>(&mut self, items: impl ExactSizeIterator<Item = T>) {
        self.count(items.len());
        items.for_each(|item| self.put(item));
    }

    /// Bytes after their count.
    fn block(&mut self, bytes: &[u8]) {
        self.count(bytes.len());
        self.bytes(bytes);
    }
}

impl Sink for Vec<u8> {
    fn bytes(&mut self, bytes: &[u8]) {
        self.extend_from_slice(bytes);
    }
}

impl Sink for Xxh3 {
    fn bytes(&mut self, bytes: &[u8]) {
        self.update(bytes);
    }
}

/// The bytes that are still to be read. No count is trusted with an allocation.
pub(crate) struct Source<'a>(pub(crate) &'a [u8]);

impl<'a> Source<'a> {
    #[inline]
    pub(crate) fn bytes(&mut self, count: usize) -> Read<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(|| "a part of it runs past its end".into())
    }

    #[inline]
    pub(crate) fn get<T: Plain>(&mut self) -> Read<T> {
        T::read(self)
    }

    pub(crate) fn count(&mut self, most: usize, what: &str) -> Read<usize> {
        let count = self.get::<u32>()? as usize;
        if count > most {
            return Err(format!("it has {count} {what}, and the limit is {most}"));
        }
        Ok(count)
    }

    pub(crate) fn list<T: Plain>(&mut self, most: usize, what: &str) -> Read<Vec<T>> {
        (0..self.count(most, what)?).map(|_| self.get()).collect()
    }

    pub(crate) fn block(&mut self) -> Read<&'a [u8]> {
        let count = self.get::<u32>()?;
        self.bytes(count as usize)
    }
}

/// A value of a fixed size, any bits of which can be read.
pub(crate) trait Plain: Copy + Default {
    fn write(self, sink: &mut impl Sink);
    fn read(source: &mut Source) -> Read<Self>;
}

macro_rules! plain_numbers {
    ($($number:ty),*) => {$(
        impl Plain for $number {
            fn write(self, sink: &mut impl Sink) {
                sink.bytes(&self.to_le_bytes());
            }

            #[inline]
            fn read(source: &mut Source) -> Read<Self> {
                let bytes = source.bytes(size_of::<Self>())?;
                Ok(Self::from_le_bytes(std::array::from_fn(|at| bytes[at])))
            }
        }
    )*};
}

plain_numbers!(u8, u16, u32, u64, i32, f32, f64);

impl<T: Plain, const N: usize> Plain for [T; N]
where
    Self: Default,
{
    fn write(self, sink: &mut impl Sink) {
        self.into_iter().for_each(|part| sink.put(part));
    }

    #[inline]
    fn read(source: &mut Source) -> Read<Self> {
        let mut parts = Self::default();
        for part in &mut parts {
            *part = source.get()?;
        }
        Ok(parts)
    }
}

impl Plain for Position {
    fn write(self, sink: &mut impl Sink) {
        sink.put(self.0);
    }

    #[inline]
    fn read(source: &mut Source) -> Read<Self> {
        source.get().map(Self)
    }
}

impl Plain for Vec3 {
    fn write(self, sink: &mut impl Sink) {
        sink.put(<[f32; 3]>::from(self));
    }

    fn read(source: &mut Source) -> Read<Self> {
        source.get::<[f32; 3]>().map(Self::from)
    }
}

impl Plain for Surface {
    fn write(self, sink: &mut impl Sink) {
        sink.put([self.layers.0, self.material]);
        sink.put(self.tag);
    }

    #[inline]
    fn read(source: &mut Source) -> Read<Self> {
        Ok(Self { layers: Layers(source.get()?), material: source.get()?, tag: source.get()? })
    }
}
