//! One budget for all the queues that take their frames from one source.
//!
//! They share a [`Ledger`]: the state of the current frame, and a claim for each queue that has
//! work. No queue is in charge. Each [`Member`] asks for frames itself, and whenever it is called
//! back it takes a turn, which is empty unless its claim is the best. It then wakes the queue whose
//! claim is. The ledger is only numbers, so the queues may be in different copies of the engine.

mod cadence;
mod frame;
mod headroom;
mod ledger;
mod member;

pub use cadence::{Cadence, Surroundings};
pub use ledger::Ledger;
pub use member::{Cause, Member, Next, Wish};

/// Names a member to the others.
pub type MemberId = f64;
