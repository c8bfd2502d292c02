//! When a queue may use the thread.

mod budget;
mod burst;
mod coarse_clock;
mod free;
mod load;
mod span;

pub use budget::{Budget, Limit, Share, Stats, Urgency};
pub use free::Free;
pub use span::Span;

/// The two ways of sharing the thread.
#[allow(clippy::large_enum_variant, reason = "a queue has one, and reads it at every step")]
pub enum Pace {
    /// In a slice of each frame.
    Frames(Budget),
    /// As soon as the gates allow.
    Free(Free),
}
