//! Every decision that framelane makes, as plain state machines.
//!
//! Time comes in as an argument and numbers go out. Nothing here reads a clock, calls out or holds
//! a JS value, so all of it runs natively in virtual time.

mod cadence;
mod gate;
mod headroom;
mod heap;
mod lane;
mod list;
mod queue;
mod retry;
mod step;
mod task;
mod timers;
mod window;

use alloc::vec::Vec;

pub use cadence::{Cadence, Surroundings};
pub use gate::{Budget, Limit, Rate, Stats};
pub use queue::{Demand, Queue, Refusal};
pub use retry::{Jitter, Retry};
pub use step::{Step, StepKind};
pub use task::{LaneId, TaskId, Terms};
pub use window::Window;

/// A time or a duration, in milliseconds.
pub type Millis = f64;

/// The time of what does not happen, and the length of what does not end.
pub const NEVER: Millis = f64::INFINITY;

/// The most tasks that one queue holds.
pub const MAX_TASKS: u32 = 16_000_000;
/// The most priorities that one queue has.
pub const MAX_LANES: u32 = 255;
/// The most workers that one pool has.
pub const MAX_WORKERS: u32 = 256;

/// The element at `index`, after growing `table` with `filler` as far as needed.
///
/// Side tables grow this way, so a feature costs no memory until a task uses it.
fn grow_to<T: Clone>(table: &mut Vec<T>, index: u32, filler: T) -> &mut T {
    let index = index as usize;
    while table.len() <= index {
        table.push(filler.clone());
    }
    &mut table[index]
}
