//! The C# lexer and parser.

#![forbid(unsafe_code)]
