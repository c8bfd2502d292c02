//! A frame-budgeted priority task scheduler for maps and renderers on the web.
//!
//! A [`Scheduler`] runs closures and futures by priority, within 3 ms of each frame, and cancels
//! them in O(1). It is for `wasm32-unknown-unknown`: a Yew, Leptos or wgpu application, say.
//!
//! ```no_run
//! use framelane::{Priority, Scheduler, yield_now};
//!
//! # async fn draw() {
//! let scheduler = Scheduler::new();
//! let labels = scheduler.enroll(Priority::Idle, || "labels");
//! let coast = scheduler.enroll_future(Priority::Critical, async {
//!     let mut length = 0;
//!     for segment in 0..100_000_u64 {
//!         length += segment;
//!         yield_now().await;
//!     }
//!     length
//! });
//!
//! scheduler.terminate(Priority::Idle); // the view has moved
//! assert!(labels.await.is_err());
//! assert!(coast.await.is_ok());
//! # }
//! ```

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

// The npm package's bindings are built on these two. They are not a stable API.
#[doc(hidden)]
pub mod engine;
#[doc(hidden)]
pub mod web;

#[cfg(feature = "scheduler")]
mod scheduler;

#[cfg(feature = "scheduler")]
pub use scheduler::{Error, Priority, Scheduler, Task, yield_now};
