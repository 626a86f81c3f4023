//! IL as text, in the syntax of ilasm.
