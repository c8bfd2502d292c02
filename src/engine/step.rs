//! What a queue asks its host to do.

/// The kinds of [`Step`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    /// Run the task's action.
    Start = 0,
    /// Run the next step of the task's generator.
    Resume = 1,
    /// The task's attempt took too long: retry it or fail it, and abandon the attempt.
    TimedOut = 2,
    /// The abandoned task would not stop: finish it.
    GraceOver = 3,
    /// The waiting task can never pass the gates: retry it or fail it, and finish it.
    Refused = 4,
    /// The step before this one took longer than the whole budget. It has no subject.
    Overrun = 5,
    /// Start the worker.
    Spawn = 6,
    /// The worker never said that it was ready: end it, and report it lost.
    StartTimedOut = 7,
    /// The worker has fallen silent with calls waiting. Open its journal or, if that has been read, put
    /// back the calls behind the one under way.
    Stalled = 8,
}

/// One instruction to the host, which carries it out before it polls again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// What to do.
    pub kind: StepKind,
    /// The task or the worker to do it to.
    pub subject: u32,
}

impl StepKind {
    pub(super) fn of(self, subject: u32) -> Step {
        Step { kind: self, subject }
    }
}
