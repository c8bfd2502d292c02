//! A limit on how many tasks are under way.

use super::blocked::may_lend;
use super::{Blocked, Gate, Loan, Reason, Task, Wait};
use crate::engine::{GroupId, Millis, NEVER};

/// Counts started work, abandoned work included.
pub struct Slots {
    pub limit: u32,
    busy: u32,
}

impl Default for Slots {
    fn default() -> Self {
        Self { limit: u32::MAX, busy: 0 }
    }
}

impl Slots {
    /// The answer is the same for every task, so a queue can have it without choosing one.
    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.busy < self.limit
    }

    pub fn free(&self) -> u32 {
        self.limit.saturating_sub(self.busy)
    }

    pub fn are_all(&self, blocked: &Blocked) -> bool {
        self.busy == blocked.tasks
    }
}

impl Gate for Slots {
    fn reason(&self) -> Reason {
        Reason::Slot
    }

    #[inline(always)]
    fn ask(&self, _: Task, _: Millis) -> Result<(), Wait> {
        if self.has_room() { Ok(()) } else { Err(Wait::InLine(NEVER)) }
    }

    #[inline(always)]
    fn charge(&mut self, _: Task, _: Millis) {
        self.busy += 1;
    }

    #[inline(always)]
    fn release(&mut self, _: Task, _: bool) -> Option<GroupId> {
        self.busy -= 1;
        None
    }

    fn lends(&self, _: Task, loan: &Loan) -> bool {
        may_lend(loan.blocked.tasks, self.busy, self.limit)
    }
}
