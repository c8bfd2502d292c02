//! A frame-budgeted priority task scheduler for maps and renderers on the web.

#![no_std]

extern crate alloc;

#[doc(hidden)]
pub mod engine;
#[doc(hidden)]
pub mod web;
