//! Why a type, a member or a method's code could not be loaded.

use super::{Fault, Method};

/// A failure that the program sees as an exception, once it reaches the code that needs the missing thing.
///
/// It is boxed, so that the many results that could hold one fit in registers.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .0.message)]
pub struct LoadError(Box<LoadErrorData>);

#[derive(Clone, Debug)]
pub struct LoadErrorData {
    pub fault: Fault,
    pub message: String,
    /// For invalid IL, the offset of the instruction and what is wrong there.
    pub invalid_il: Option<(u32, String)>,
}

pub type LoadResult<T> = Result<T, LoadError>;

impl LoadError {
    pub fn new(fault: Fault, message: impl Into<String>) -> LoadError {
        LoadError(Box::new(LoadErrorData { fault, message: message.into(), invalid_il: None }))
    }

    pub(crate) fn invalid_il(method: Method, offset: u32, problem: impl std::fmt::Display) -> LoadError {
        let detail = format!("At IL_{offset:04x} in '{method}', {problem}.");
        let message = format!("Common Language Runtime detected an invalid program. {detail}");
        let invalid_il = Some((offset, problem.to_string()));
        LoadError(Box::new(LoadErrorData { fault: Fault::InvalidProgram, message, invalid_il }))
    }

    pub(crate) fn type_load(message: impl Into<String>) -> LoadError {
        LoadError::new(Fault::TypeLoad, message)
    }

    /// Gives `fallback` if all that is wrong is a gap in rclr's class library. The program is not to blame for that,
    /// and may never need the missing type.
    pub(crate) fn forgive_gap<T>(self, fallback: T) -> LoadResult<T> {
        if self.fault == Fault::NotInLibrary { Ok(fallback) } else { Err(self) }
    }

    pub(crate) fn bad_image(message: impl Into<String>) -> LoadError {
        LoadError::new(Fault::BadImageFormat, message)
    }

    pub(crate) fn unsupported(what: impl std::fmt::Display) -> LoadError {
        LoadError::new(Fault::NotSupported, format!("rclr does not support {what}."))
    }
}

impl std::ops::Deref for LoadError {
    type Target = LoadErrorData;

    fn deref(&self) -> &LoadErrorData {
        &self.0
    }
}

impl From<rclr_loader::Error> for LoadError {
    fn from(error: rclr_loader::Error) -> LoadError {
        LoadError::bad_image(format!("An assembly cannot be read: {error}."))
    }
}
