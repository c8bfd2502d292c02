//! Connects the engine to frames, timers, visibility and the other queues of the page.

mod alarm;
mod cause;
mod driver;
mod frame_requests;
mod global;
mod record;
mod request;
mod source;
mod turns;
mod watchdog;

pub use driver::{Driver, Needs};
pub use global::{FrameSource, clock, random_seed};
pub use source::Frames;
