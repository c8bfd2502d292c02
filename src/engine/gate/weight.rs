//! A limit on the weight of the tasks that are under way.

use super::{Gate, Loan, ROUNDING, Reason, Task, Wait};
use crate::engine::{GroupId, Millis, NEVER};

/// A task that is heavier than the limit runs alone.
#[derive(Default)]
pub struct Weight {
    /// Tasks that are already over a lower one run on.
    pub limit: f64,
    total: f64,
    tasks: u32,
}

impl Weight {
    fn fits(&self, task: Task, beside: f64) -> bool {
        beside + task.constraints().weight <= self.limit * ROUNDING
    }
}

impl Gate for Weight {
    fn reason(&self) -> Reason {
        Reason::Weight
    }

    fn ask(&self, task: Task, _: Millis) -> Result<(), Wait> {
        if self.fits(task, self.total) || self.tasks == 0 {
            Ok(())
        } else {
            Err(Wait::InLine(NEVER))
        }
    }

    fn charge(&mut self, task: Task, _: Millis) {
        self.total += task.constraints().weight;
        self.tasks += 1;
    }

    fn release(&mut self, task: Task, _: bool) -> Option<GroupId> {
        self.tasks -= 1;
        // Subtracting would leave the rounding error of a large weight behind.
        self.total = if self.tasks == 0 { 0.0 } else { self.total - task.constraints().weight };
        None
    }

    fn lends(&self, task: Task, loan: &Loan) -> bool {
        loan.blocked.tasks == self.tasks
            || (!self.fits(task, loan.blocked.weight)
                && self.fits(task, self.total - loan.blocked.weight))
    }

    fn reweigh(&mut self, task: Task, old: f64) {
        self.total += task.constraints().weight - old;
    }
}
