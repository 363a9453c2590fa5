use fairshot::PacketError;
use fairshot::level::LevelError;
use fairshot::named::NameError;
use fairshot::schema::SchemaError;
use fairshot::verify::Mismatch;
use fairshot::weapons::WeaponError;
use fairshot_transport::udp::TokenError;

/// What a call gives, or why it was refused.
pub type Result<T = ()> = std::result::Result<T, Error>;

/// Why a call was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// For programs.
    pub fault: Fault,
    /// For people.
    pub message: String,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// A value is of the wrong type, is not finite or is out of range.
    Argument,
    /// There is no entity, kind, field, weapon or message of that name or number.
    Unknown,
    /// A handle is null, or what it named is gone.
    Stale,
    /// The call is not allowed now, or not in this hook.
    Order,
    /// A level or a weapon table could not be read.
    File,
    /// A packet, token or socket was refused.
    Network,
    /// A replay differed from the real tick.
    Mismatch,
}

impl Fault {
    /// An error of this kind.
    pub fn because(self, message: impl ToString) -> Error {
        Error { fault: self, message: message.to_string() }
    }
}

impl From<NameError> for Error {
    fn from(error: NameError) -> Self {
        let is_unknown = matches!(error, NameError::Unknown(_));
        if is_unknown { Fault::Unknown } else { Fault::Argument }.because(error)
    }
}

macro_rules! faults {
    ($($error:ty => $fault:ident),*) => {$(
        impl From<$error> for Error {
            fn from(error: $error) -> Self {
                Fault::$fault.because(error)
            }
        }
    )*};
}

faults!(
    SchemaError => Argument,
    LevelError => File,
    WeaponError => File,
    PacketError => Network,
    TokenError => Network,
    Mismatch => Mismatch
);
