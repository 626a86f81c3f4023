//! Why a type, a member or a method's code could not be loaded.

use super::Fault;

/// A failure that the program sees as an exception, once it reaches the code that needs the missing thing.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct LoadError {
    pub fault: Fault,
    pub message: String,
    /// For invalid IL, the offset of the instruction and what is wrong there.
    pub invalid_il: Option<Box<(u32, String)>>,
}

pub type LoadResult<T> = Result<T, LoadError>;

impl LoadError {
    pub fn new(fault: Fault, message: impl Into<String>) -> LoadError {
        LoadError { fault, message: message.into(), invalid_il: None }
    }

    pub(crate) fn type_load(message: impl Into<String>) -> LoadError {
        LoadError::new(Fault::TypeLoad, message)
    }

    pub(crate) fn bad_image(message: impl Into<String>) -> LoadError {
        LoadError::new(Fault::BadImageFormat, message)
    }

    pub(crate) fn unsupported(what: impl std::fmt::Display) -> LoadError {
        LoadError::new(Fault::NotSupported, format!("rclr does not support {what}."))
    }
}

impl From<rclr_loader::Error> for LoadError {
    fn from(error: rclr_loader::Error) -> LoadError {
        LoadError::bad_image(format!("An assembly cannot be read: {error}."))
    }
}
