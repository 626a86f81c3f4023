//! Reads PE images, ECMA-335 metadata and IL in place.

#![forbid(unsafe_code)]
