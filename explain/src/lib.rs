//! Views of a program for people: listings and traces.

#![forbid(unsafe_code)]
