//! Every decision that framelane makes, as plain state machines.
//!
//! Time comes in as an argument and numbers go out. Nothing here reads a clock, calls out or holds
//! a JS value, so all of it runs natively in virtual time.

mod aging;
mod backlog;
mod callers;
mod failures;
mod families;
pub mod gate;
mod heap;
mod in_order;
mod listing;
mod numbers;
mod options;
mod pace;
pub mod page;
mod queue;
mod retry;
mod step;
mod sweeper;
mod table;
mod thread;
mod timers;
mod tracked;
mod window;

pub use callers::Callers;
pub use failures::Failures;
pub use options::{Constraints, TaskOptions};
pub use pace::{Budget, Limit, Stats, Urgency};
pub use queue::{Demand, EnrollError, Queue, Report, Standing};
pub use retry::{Jitter, Retry};
pub use step::{Step, StepKind};
pub use sweeper::Sweeper;
pub use thread::Thread;
pub use window::Window;

/// A time or a duration, in milliseconds.
pub type Millis = f64;

/// Names a task until it is finished. The number is then given to another task.
pub type TaskId = u32;

/// A priority: 0 is the highest.
pub type LaneId = u8;

/// Tasks that compete for something of their own: a partition, or one particular worker.
pub type GroupId = u32;

/// The time of what does not happen, and the length of what does not end.
pub const NEVER: Millis = f64::INFINITY;

/// The most tasks that one queue holds.
pub const MAX_TASKS: u32 = 16_000_000;
/// The most priorities that one queue has.
pub const MAX_LANES: u32 = 255;
/// The most workers that one pool has.
pub const MAX_WORKERS: u32 = 256;

/// `f64::min` is a library call in wasm, for the sake of NaNs that cannot occur here.
#[inline(always)]
fn smaller(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
