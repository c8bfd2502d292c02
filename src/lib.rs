//! A frame-budgeted priority task scheduler for maps and renderers on the web.

#[cfg(all(feature = "bindings", target_arch = "wasm32"))]
mod bindings;
#[doc(hidden)]
pub mod engine;
#[doc(hidden)]
pub mod web;
