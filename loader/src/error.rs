/// Why some bytes are not the assembly that they claim to be.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("it is not a .NET assembly: it does not begin as a PE file does")]
    NotPe,
    #[error("it is a native program, not a .NET assembly: it holds no IL")]
    Native,
    #[error("it is truncated or damaged: its {0} is cut short")]
    Truncated(&'static str),
    #[error("it is damaged: {0}")]
    Malformed(String),
}

pub type Result<T> = std::result::Result<T, Error>;

pub(crate) fn malformed<T>(what: impl Into<String>) -> Result<T> {
    Err(Error::Malformed(what.into()))
}
