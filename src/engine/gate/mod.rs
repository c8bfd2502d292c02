//! The conditions that a task must meet before it starts.
//!
//! Each is a [`Gate`] that knows no other. A queue asks them all, and only then charges any.

pub mod back_offs;
pub mod learned;
pub mod leases;
pub mod partitions;
pub mod rates;
pub mod weight;
pub mod workers;

mod blocked;
mod set;
mod slots;

use core::any::Any;

pub use blocked::{Blocked, Loan};
pub(super) use set::Gates;

use super::backlog::Backlog;
use super::{Constraints, GroupId, Millis, NEVER, Step, TaskId};

/// Sums of fractional weights are inexact: ten of 0.1 must still fit a limit of 1.
pub(super) const ROUNDING: f64 = 1.0 + 1e-9;

/// What a task can wait for. Gates are asked in the order of theirs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    /// Fewer tasks to be under way.
    Slot = 0,
    /// An overloaded server to have had its rest.
    BackOff = 1,
    /// Fewer of its own partition to be under way.
    Partition = 2,
    /// Less weight to be.
    Weight = 3,
    /// Earlier starts to leave the window of a rate.
    Rate = 4,
    /// A slot that other tabs share. It is asked for only when nothing else is in the way.
    Shared = 5,
    /// A worker.
    Worker = 6,
}

/// What the end of an attempt says about the server behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It did the work, in a time that shows how busy it is.
    Served,
    /// It answered, though not with what was wanted.
    Failed,
    /// It did not answer.
    TimedOut,
}

/// How a task waits for a gate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wait {
    /// At the head of the line, until that time or until something changes. If those behind it
    /// could pass, it might never start.
    InLine(Millis),
    /// Out of line, until its group has room.
    Parked,
    /// It never can start.
    Forever,
}

/// Why a task cannot start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Refusal {
    /// The first gate that said no.
    pub reason: Reason,
    /// What it said.
    pub wait: Wait,
}

/// A task, as a gate sees it.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub(super) id: TaskId,
    pub(super) backlog: &'a Backlog,
}

impl Task<'_> {
    fn constraints(&self) -> &Constraints {
        self.backlog.constraints(self.id)
    }
}

/// One condition. Most need only the first four methods.
pub trait Gate: Any {
    /// What a task that it refuses waits for.
    fn reason(&self) -> Reason;

    /// Whether the task may start. Asking uses nothing up.
    ///
    /// # Errors
    /// How it is to wait.
    fn ask(&self, task: Task, now: Millis) -> Result<(), Wait>;

    /// The task starts, or had started before the gate was installed.
    fn charge(&mut self, task: Task, now: Millis);

    /// The task's work has ended, or was handed back before it ran. Returns the group that this
    /// makes room for.
    fn release(&mut self, task: Task, was_run: bool) -> Option<GroupId>;

    /// Whether a child that it refuses may start all the same, on what blocked tasks hold.
    fn lends(&self, _task: Task, _loan: &Loan) -> bool {
        false
    }

    /// An attempt has ended by itself, or timed out. It has yet to be released.
    fn observe(&mut self, _task: Task, _outcome: Outcome, _now: Millis) {}

    /// A group whose parked tasks time has let go. It is asked until there is none.
    fn reopen(&mut self, _now: Millis) -> Option<GroupId> {
        None
    }

    /// When time will let a task that it has parked go.
    fn reopens_at(&self, _task: Task) -> Millis {
        NEVER
    }

    /// Forgets a group that has no tasks, and says so, unless what it knows is still of use.
    fn forget(&mut self, _group: GroupId, _now: Millis) -> bool {
        true
    }

    /// A task that has been charged weighed `old` until now.
    fn reweigh(&mut self, _task: Task, _old: f64) {}

    /// When the gate has to [`advance`](Self::advance), whatever waits.
    fn next_deadline(&self) -> Millis {
        NEVER
    }

    /// Whether a task that is being enrolled could ever start. It may be adapted to the gate.
    fn accepts(&mut self, _task: &mut Constraints) -> bool {
        true
    }

    /// Whether the `now` of the other methods matters at present.
    fn needs_time(&self, _in_line: u32) -> bool {
        false
    }

    /// Comes before each round of asking. Returns what the host has to do first.
    fn advance(&mut self, _now: Millis) -> Option<Step> {
        None
    }

    /// Nothing more can start, and `head` is the task that waits in line, if any does. Returns what
    /// the host could do about that.
    fn rest(&mut self, _head: Option<Task>, _in_line: u32, _now: Millis) -> Option<Step> {
        None
    }

    /// How long after it has been charged a task's timeout begins, unless the host says otherwise.
    fn start_delay(&self, _task: Task) -> Millis {
        0.0
    }

    /// How much longer a task that has outlasted its timeout, or its grace, has to be waited for.
    fn extra_time(&mut self, _task: Task, _is_stopping: bool) -> Option<Millis> {
        None
    }

    /// That long has not counted, so any deadline of its own is that much later.
    fn postpone(&mut self, _by: Millis) {}

    /// The queue is empty: gives back what has grown with it.
    fn release_memory(&mut self) {}
}
