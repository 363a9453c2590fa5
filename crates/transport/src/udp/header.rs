//! The part of a datagram that is not encrypted.
//!
//! `renetcode2` trusts it: a sequence of more than eight bytes, or one that leaves no room for the
//! signature, makes it panic. So no datagram reaches it before it has been read here.

use super::MAX_DATAGRAM;
use crate::DropCause;

const SIGNATURE_BYTES: usize = 16;
const REQUEST_BYTES: usize = 1078;
/// After a request's first byte, its version and its protocol.
const EXPIRY_AT: usize = 1 + 13 + 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Header {
    /// A token, which expires at this second of Unix time.
    Request { expiry: u64 },
    /// A challenge, the response to one, or a denial.
    Handshake,
    /// A payload, a sign of life or a farewell.
    Connected { sequence: u64 },
}

impl Header {
    pub fn read(datagram: &[u8]) -> Result<Self, DropCause> {
        if datagram.len() > MAX_DATAGRAM {
            return Err(DropCause::Oversized);
        }
        let first = datagram.first().ok_or(DropCause::Malformed)?;
        let (kind, sequence_bytes) = (first & 0xf, usize::from(first >> 4));
        let number = |bytes: &[u8]| bytes.iter().rfold(0, |sum, byte| sum << 8 | u64::from(*byte));
        match (kind, sequence_bytes) {
            _ if datagram.len() < 1 + sequence_bytes + SIGNATURE_BYTES => Err(DropCause::Malformed),
            (0, 0) if datagram.len() == REQUEST_BYTES => {
                Ok(Self::Request { expiry: number(&datagram[EXPIRY_AT..][..8]) })
            }
            (1..=3, 0..=8) => Ok(Self::Handshake),
            // No connection lasts long enough to need eight, and the largest overflow a sum.
            (4..=6, 0..=7) => {
                Ok(Self::Connected { sequence: number(&datagram[1..][..sequence_bytes]) })
            }
            _ => Err(DropCause::Malformed),
        }
    }
}
