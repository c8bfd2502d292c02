//! What a task may be given besides its priority.

use alloc::boxed::Box;

use super::{GroupId, Millis, NEVER, Retry};

/// The options that a task keeps until it is finished.
#[derive(Clone, Debug)]
pub struct Constraints {
    /// Order within a lane: lower goes first.
    pub rank: f64,
    /// How long one attempt may run.
    pub timeout: Millis,
    /// What the task counts as, to the gates that weigh tasks.
    pub weight: f64,
    /// The task's partition or, in a queue with workers, its affinity.
    pub group: Option<GroupId>,
    /// Tasks of one handler are expected to cost about the same in a worker.
    pub handler: u8,
    /// About how many kilobytes of its arguments have to be cloned for a worker.
    pub size: u16,
    /// Whether the task's owner keeps it from starting.
    pub held: bool,
    /// The attempts that are left.
    pub retry: Option<Box<Retry>>,
}

impl Constraints {
    /// Those of a task without options.
    pub const NONE: Self = Self {
        rank: 0.0,
        timeout: NEVER,
        weight: 1.0,
        group: None,
        handler: 0,
        size: 0,
        held: false,
        retry: None,
    };
}

/// All that a task is enrolled with.
#[derive(Clone, Debug)]
pub struct TaskOptions {
    /// What it keeps.
    pub constraints: Constraints,
    /// It stays out of line until then.
    pub not_before: Option<Millis>,
    /// It is the rest of work that has begun, and goes ahead of other tasks of its lane and rank.
    pub continuation: bool,
}

impl From<Constraints> for TaskOptions {
    fn from(constraints: Constraints) -> Self {
        Self { constraints, not_before: None, continuation: false }
    }
}

impl Default for TaskOptions {
    fn default() -> Self {
        Constraints::NONE.into()
    }
}
