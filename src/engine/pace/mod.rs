//! When a queue may use the thread.

mod budget;
mod free;
mod headroom;

pub use budget::{Budget, Limit, Stats};
pub use free::Free;

/// The two ways of sharing the thread.
pub enum Pace {
    /// In a slice of each frame.
    Frames(Budget),
    /// As soon as the gates allow.
    Free(Free),
}
