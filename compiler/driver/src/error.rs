//! How a run ends.

use camino::Utf8Path;

/// javac's exit statuses, from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Accepted = 0,
    Rejected = 1,
    Usage = 2,
    System = 3,
    Internal = 4,
}

impl Status {
    pub(crate) fn of_code(code: i32) -> Option<Status> {
        use Status::*;
        [Accepted, Rejected, Usage, System, Internal].into_iter().find(|&status| status as i32 == code)
    }
}

/// A fault that stops a run before it has a verdict.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub status: Status,
    pub message: String,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub fn rejected(message: impl Into<String>) -> Error {
        Error { status: Status::Rejected, message: message.into() }
    }

    pub fn usage(message: impl Into<String>) -> Error {
        Error { status: Status::Usage, message: message.into() }
    }

    pub fn system(message: impl Into<String>) -> Error {
        Error { status: Status::System, message: message.into() }
    }

    /// For `map_err`: says what could not be done to which file.
    pub fn cannot<E: std::fmt::Display>(verb: &str, path: &Utf8Path) -> impl FnOnce(E) -> Error {
        move |error| Error::system(format!("cannot {verb} {path}: {error}"))
    }
}

impl From<jvouch_classfile::Error> for Error {
    fn from(error: jvouch_classfile::Error) -> Error {
        use jvouch_classfile::Error::*;
        let status = match error {
            Unreadable { .. } | BadClass { .. } => Status::Rejected,
            UnsupportedRelease(_) | BadPath(_) => Status::Usage,
            NoJdk(_) => Status::System,
        };
        Error { status, message: error.to_string() }
    }
}
