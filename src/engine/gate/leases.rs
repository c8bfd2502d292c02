//! Slots that other tabs share.

use core::mem;

use super::blocked::may_lend;
use super::{Gate, Loan, Reason, Task, Wait};
use crate::engine::{GroupId, Millis, NEVER};

/// A shared slot must be leased before it is used. Each lease serves one task and is then handed
/// back, so that a busy tab cannot keep the others out.
#[derive(Default)]
pub struct Leases {
    unused: u32,
    in_use: u32,
    served: u32,
    /// The tasks under way, of which some may have borrowed their parent's lease.
    tasks: u32,
    /// No lease will ever come.
    pub is_denied: bool,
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
        mem::take(&mut self.served) + mem::take(&mut self.unused)
    }
}

impl Gate for Leases {
    fn reason(&self) -> Reason {
        Reason::Shared
    }

    fn ask(&self, _: Task, _: Millis) -> Result<(), Wait> {
        match self.unused {
            0 if self.is_denied => Err(Wait::Forever),
            0 => Err(Wait::InLine(NEVER)),
            _ => Ok(()),
        }
    }

    fn charge(&mut self, _: Task, _: Millis) {
        self.tasks += 1;
        if self.unused > 0 {
            self.unused -= 1;
            self.in_use += 1;
        }
    }

    fn release(&mut self, _: Task, _: bool) -> Option<GroupId> {
        self.tasks -= 1;
        if self.in_use > self.tasks {
            self.in_use -= 1;
            self.served += 1;
        }
        None
    }

    /// The other tabs may be blocked too, so only the leases that this one has can be counted on.
    fn lends(&self, _: Task, loan: &Loan) -> bool {
        may_lend(loan.blocked.tasks, self.tasks, self.in_use)
    }
}
