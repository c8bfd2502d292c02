//! When a queue may use the thread.

mod budget;
mod free;
mod headroom;

pub use budget::{Budget, Limit, Stats};
pub use free::Free;

/// The two ways of sharing the thread.
#[allow(clippy::large_enum_variant, reason = "a queue has one, and reads it at every step")]
pub enum Pace {
    /// In a slice of each frame.
    Frames(Budget),
    /// As soon as the gates allow.
    Free(Free),
}
