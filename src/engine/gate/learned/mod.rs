//! A limit on each partition that is learned from how its server answers.

mod round;
mod search;

use super::blocked::may_lend;
use super::partitions::UNNAMED;
use super::{Gate, Loan, Outcome, Reason, Task, Wait};
use crate::engine::table::Table;
use crate::engine::{Constraints, GroupId, Millis, NEVER};
use search::Search;

/// How long the limit of a partition without tasks is worth its memory.
const MEMORY: Millis = 300_000.0;

#[derive(Clone, Copy, Default)]
struct Server {
    running: u32,
    search: Search,
}

/// A task of a full partition is parked, so that it holds up no other partition.
#[derive(Default)]
pub struct LearnedLimits {
    servers: Table<Server>,
    started_at: Table<Millis>,
}

impl LearnedLimits {
    /// How many tasks of the partition may be under way at present.
    pub fn limit(&self, group: GroupId) -> u32 {
        self.servers.get(group).map_or(search::FIRST_LIMIT, |server| server.search.limit())
    }

    /// The partition's server has refused a request, and has asked to be left alone for `hold`.
    pub fn refuse(&mut self, group: GroupId, now: Millis, hold: Millis) {
        self.server(group).search.refuse(now, hold);
    }

    fn running(&self, group: GroupId) -> u32 {
        self.servers.get(group).map_or(0, |server| server.running)
    }

    fn server(&mut self, group: GroupId) -> &mut Server {
        self.servers.get_or_fill(group, &Server::default())
    }
}

/// Only a task that was enrolled before this gate was installed has no partition at all.
fn group_of(task: Task) -> GroupId {
    task.constraints().group.unwrap_or(UNNAMED)
}

impl Gate for LearnedLimits {
    fn reason(&self) -> Reason {
        Reason::Partition
    }

    fn ask(&self, task: Task, _: Millis) -> Result<(), Wait> {
        match task.constraints().group {
            _ if self.running(group_of(task)) < self.limit(group_of(task)) => Ok(()),
            Some(_) => Err(Wait::Parked),
            None => Err(Wait::InLine(NEVER)),
        }
    }

    fn charge(&mut self, task: Task, now: Millis) {
        *self.started_at.get_or_fill(task.id, &0.0) = now;
        let server = self.server(group_of(task));
        server.running += 1;
        server.search.start(server.running);
    }

    fn release(&mut self, task: Task, _: bool) -> Option<GroupId> {
        self.server(group_of(task)).running -= 1;
        Some(group_of(task))
    }

    fn observe(&mut self, task: Task, outcome: Outcome, now: Millis) {
        let started_at = self.started_at[task.id];
        let search = &mut self.server(group_of(task)).search;
        match outcome {
            Outcome::Served => search.serve(started_at, now),
            Outcome::Failed => search.answer(started_at, now),
            Outcome::TimedOut => search.refuse(now, 0.0),
        }
    }

    fn lends(&self, task: Task, loan: &Loan) -> bool {
        let group = group_of(task);
        loan.is_jammed
            || (loan.group == Some(group)
                && may_lend(loan.blocked.in_group(group), self.running(group), self.limit(group)))
    }

    fn forget(&mut self, group: GroupId, now: Millis) -> bool {
        let server = self.server(group);
        let is_stale = server.search.learned_at().is_none_or(|at| now - at > MEMORY);
        if is_stale {
            server.search = Search::default();
        }
        is_stale
    }

    fn accepts(&mut self, task: &mut Constraints) -> bool {
        task.group.get_or_insert(UNNAMED);
        true
    }

    fn needs_time(&self, in_line: u32) -> bool {
        in_line > 0
    }

    fn release_memory(&mut self) {
        self.started_at = Table::default();
    }
}
