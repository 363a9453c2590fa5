//! What a server or a client has to tell.

use std::cell::RefCell;
use std::ffi::{CString, c_char};

use fairshot_script::{Notice, Status};

use super::handles::{FsClient, FsEntity, FsServer};
use super::result::FsResult;
use super::value::{FsNamedValue, FsValue};
use crate::boundary::{In, NOTHING, Out, Owner, Raw, Result, c_string, call, intern};

// What the last notice points to. The thread keeps it, so that it outlives a destroyed sender.
thread_local!(static LENT: RefCell<(CString, Vec<FsNamedValue>)> = RefCell::default());

/// How sure a notice is. Start an effect on a predicted or a reported one.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum FsStatus {
    /// The client expects this event. It comes again, confirmed or withdrawn.
    Predicted = 0,
    /// The server had the predicted event too.
    Confirmed = 1,
    /// The server did not have the predicted event.
    Withdrawn = 2,
    /// An event that was not predicted, as all of a server's are.
    Reported = 3,
    /// No event of the match, but this side's own news: Sighted, Reconciled, Staggered, Seated,
    /// Left or Ended.
    Local = 4,
}

/// An event, or other news. Its text and values are good until this thread polls for another.
#[repr(C)]
pub struct FsNotice {
    pub(crate) size: usize,
    /// Such as `Fired`, `Impact`, `Killed` or one of the game's events.
    name: *const c_char,
    status: Raw<FsStatus>,
    /// The entity that it came from, or 0.
    source: FsEntity,
    /// The tick of the command behind it, or else its own. With the source, this names a shot.
    tick: u32,
    /// Words for people, which may be empty.
    text: *const c_char,
    values: In<FsNamedValue>,
    value_count: usize,
}

impl FsNotice {
    fn lend(notice: Notice) -> Result<Self> {
        let named = |(name, value): &(String, _)| {
            Ok(FsNamedValue { name: In::lend(intern(name)), value: FsValue::try_from(*value)? })
        };
        let values = notice.values.iter().map(named).collect::<Result<_>>()?;
        let status = match notice.status {
            Status::Predicted => FsStatus::Predicted,
            Status::Confirmed => FsStatus::Confirmed,
            Status::Withdrawn => FsStatus::Withdrawn,
            Status::Reported => FsStatus::Reported,
            Status::Local => FsStatus::Local,
        };
        LENT.set((c_string(&notice.text), values));
        Ok(LENT.with_borrow(|(text, values)| Self {
            size: size_of::<Self>(),
            name: intern(&notice.name),
            status: Raw::new(status as u32),
            source: notice.source,
            tick: notice.tick,
            text: text.as_ptr(),
            values: In::lend(values.as_ptr()),
            value_count: values.len(),
        }))
    }
}

fn poll(notice: Out<FsNotice>, next: impl FnOnce() -> Result<Option<Notice>>) -> FsResult {
    call(|| notice.extensible("notice")?(FsNotice::lend(next()?.ok_or(NOTHING)?)?))
}

/// A server's next notice, or `FS_NONE`. Only the newest 4,096 are kept.
#[unsafe(no_mangle)]
pub extern "C" fn fs_server_poll_notice(server: FsServer, notice: Out<FsNotice>) -> FsResult {
    poll(notice, || server.with(|it| Ok(it.poll_notice())))
}

/// The same for a client.
#[unsafe(no_mangle)]
pub extern "C" fn fs_client_poll_notice(client: FsClient, notice: Out<FsNotice>) -> FsResult {
    poll(notice, || client.with(|it| Ok(it.poll_notice())))
}

/// One of a notice's values.
#[unsafe(no_mangle)]
pub extern "C" fn fs_notice_get(
    notice: In<FsNotice>,
    name: In<c_char>,
    value: Out<FsValue>,
) -> FsResult {
    call(|| {
        let (notice, name) = (notice.read("notice")?, name.text("name")?);
        let values = notice.values.pairs(notice.value_count)?;
        let unknown = || FsResult::ErrorUnknown.because(format!("the notice has no {name:?}"));
        let (_, found) =
            values.into_iter().find(|(known, _)| *known == name).ok_or_else(unknown)?;
        value.required("value")?(found.try_into()?)
    })
}
