//! Slots that other tabs share.

use core::mem;

use super::{Gate, Reason, Task, Wait};
use crate::engine::{GroupId, Millis, NEVER};

/// A shared slot must be leased before it is used. Each lease serves one task and is then handed
/// back, so that a busy tab cannot keep the others out.
#[derive(Default)]
pub struct Leases {
    unused: u32,
    served: u32,
}

impl Leases {
    /// Offers a lease. Poll before taking the spent ones, or it is one of them.
    pub fn add(&mut self) {
        self.unused += 1;
    }

    /// How many are to be handed back: those that have served, and those not needed.
    pub fn spent(&self) -> u32 {
        self.served + self.unused
    }

    /// Takes the number of [`spent`](Self::spent) leases.
    pub fn take_spent(&mut self) -> u32 {
        mem::take(self).spent()
    }
}

impl Gate for Leases {
    fn reason(&self) -> Reason {
        Reason::Shared
    }

    fn ask(&self, _: Task, _: Millis) -> Result<(), Wait> {
        if self.unused > 0 { Ok(()) } else { Err(Wait::InLine(NEVER)) }
    }

    fn charge(&mut self, _: Task, _: Millis) {
        self.unused -= 1;
    }

    fn release(&mut self, _: Task, _: bool) -> Option<GroupId> {
        self.served += 1;
        None
    }
}
