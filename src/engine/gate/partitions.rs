//! A limit on how many tasks of one partition are under way.

use super::blocked::may_lend;
use super::{Gate, Loan, Reason, Task, Wait};
use crate::engine::table::Table;
use crate::engine::{GroupId, Millis};

/// Where a gate that has to park tasks without a partition puts them. It has no limit here.
pub const UNNAMED: GroupId = 0;

/// A task of a full partition is parked, so that it holds up no other partition.
#[derive(Default)]
pub struct Partitions {
    /// The same for each.
    pub limit: u32,
    running: Table<u32>,
}

impl Gate for Partitions {
    fn reason(&self) -> Reason {
        Reason::Partition
    }

    fn ask(&self, task: Task, _: Millis) -> Result<(), Wait> {
        let group = task.constraints().group.filter(|&group| group != UNNAMED);
        match group.and_then(|group| self.running.get(group)) {
            Some(&running) if running >= self.limit => Err(Wait::Parked),
            _ => Ok(()),
        }
    }

    fn charge(&mut self, task: Task, _: Millis) {
        if let Some(group) = task.constraints().group {
            *self.running.get_or_fill(group, &0) += 1;
        }
    }

    fn release(&mut self, task: Task, _: bool) -> Option<GroupId> {
        let group = task.constraints().group?;
        self.running[group] -= 1;
        Some(group)
    }

    /// A holder that is not the child's parent may go on at any time, unless nothing else can.
    fn lends(&self, task: Task, loan: &Loan) -> bool {
        let Some(group) = task.constraints().group else { return false };
        let running = self.running.get(group).copied().unwrap_or(0);
        (loan.group == Some(group) || loan.is_jammed)
            && may_lend(loan.blocked.in_group(group), running, self.limit)
    }

    fn release_memory(&mut self) {
        self.running = Table::default();
    }
}
