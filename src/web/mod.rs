//! Connects the engine to frames, timers and visibility.

mod driver;
mod global;
mod request;

pub use driver::{Driver, Frames, Needs};
pub use global::{FrameSource, clock, random_seed};
