//! IL as text, in the syntax of ilasm (ECMA-335 partition II). What [`list`] prints, [`assemble`] reads back.

mod keywords;
mod listing;
mod listing_body;
mod names;
mod parse;

pub use listing::{Line, LineKind, list, list_method};
pub use names::Names;
pub use parse::{SyntaxError, assemble};
