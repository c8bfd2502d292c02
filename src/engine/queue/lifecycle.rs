//! What the host tells a queue about its tasks.

use core::mem;

use super::Queue;
use crate::engine::backlog::State;
use crate::engine::gate::Task;
use crate::engine::pace::Pace;
use crate::engine::timers::Timers;
use crate::engine::{Constraints, LaneId, Millis, NEVER, TaskId, TaskOptions, larger, smaller};

/// An empty queue keeps tables for this many tasks, so that a trickle of them allocates nothing.
const KEPT_CAPACITY: u32 = 256;

/// Why a task was not enrolled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EnrollError {
    /// The queue holds [`MAX_TASKS`](crate::engine::MAX_TASKS).
    Full = 1,
    /// The task weighs more than a rate allows in a whole window.
    TooHeavy = 2,
}

impl Queue {
    /// Adds a task without options, in O(1).
    #[inline(always)]
    pub fn enroll(&mut self, lane: LaneId) -> Result<TaskId, EnrollError> {
        if self.backlog.is_full() || self.has_gates() {
            return self.enroll_past_gates(lane);
        }
        Ok(self.backlog.push(lane))
    }

    /// Adds a task.
    pub fn enroll_with(
        &mut self,
        lane: LaneId,
        options: TaskOptions,
    ) -> Result<TaskId, EnrollError> {
        let TaskOptions { mut constraints, not_before, continuation } = options;
        self.accept(&mut constraints)?;
        self.has_timeouts |= constraints.timeout < NEVER;
        let state = if not_before.is_some() { State::Sleeping } else { State::Waiting };
        let id = self.backlog.insert(lane, continuation, constraints, state);
        self.timers.set(id, not_before.unwrap_or(NEVER));
        Ok(id)
    }

    /// Enrols the next attempt of a task, if it has one left. That sleeps until it is told to
    /// [`back_off`](Self::back_off).
    ///
    /// The new attempt has the old one's place in line and an id of its own, because the old one
    /// may take time to stop. That one is still to be finished or abandoned.
    pub fn retry(&mut self, id: TaskId) -> Option<TaskId> {
        let constraints = self.backlog.constraints(id);
        if constraints.retry.as_ref()?.is_spent() || self.backlog.is_full() {
            return None;
        }
        let constraints = constraints.clone();
        let next = self.backlog.insert_like(id, constraints);
        self.leave_family(id, Some(next));
        Some(next)
    }

    /// Lets an attempt that [`retry`](Self::retry) made start after `wait`, or else after its
    /// back-off. Returns how long that is. If it is `NEVER`, the task is to be given up.
    pub fn back_off(&mut self, id: TaskId, now: Millis, wait: Option<Millis>) -> Millis {
        let sit_out = if wait.is_none() { self.sit_out(id) } else { 0.0 };
        let Some(retry) = &mut self.backlog.constraints_mut(id).retry else { return NEVER };
        let own = retry.next_wait(wait, &mut self.rng);
        let wait = larger(own, smaller(sit_out, retry.max_delay()));
        retry.ready_at = now + own;
        self.timers.set(id, now + wait);
        wait
    }

    /// The running task has made progress `at` that time, from which its timeout now counts.
    pub fn restart_timeout(&mut self, id: TaskId, at: Millis) {
        if self.backlog.state(id) == State::Running {
            self.timers.set(id, at + self.backlog.constraints(id).timeout);
        }
    }

    /// The running task has reached a `yield`.
    pub fn suspend(&mut self, id: TaskId) {
        self.backlog.suspend(id);
    }

    /// The attempt does not count, as when a worker did not start it. It gets its place in line back.
    pub fn put_back(&mut self, id: TaskId) {
        self.timers.clear(id);
        let freed = self.gates.release(Task { id, backlog: &self.backlog }, false);
        self.backlog.set_state(id, State::Waiting);
        self.tell_family(id);
        if let Some(group) = freed {
            self.unpark(group);
        }
    }

    /// Forgets a task in any state, whose work has ended or never began.
    pub fn finish(&mut self, id: TaskId) {
        self.timers.clear(id);
        self.leave_family(id, None);
        let mut freed = None;
        if self.has_started(id) {
            freed = self.gates.release(Task { id, backlog: &self.backlog }, true);
        }
        if let Some(group) = self.backlog.remove(id).or(freed) {
            self.unpark(group);
        }
        if !self.has_line() {
            self.on_line_empty();
        }
    }

    /// Gives a task up, and says whether it is stopping: whether it keeps its id and its slot until
    /// it is finished. Only then is `now` read.
    #[inline(always)]
    pub fn abandon(&mut self, id: TaskId, now: Millis) -> bool {
        match &self.pace {
            Pace::Free(free) if self.has_started(id) => {
                self.timers.set(id, now + free.grace);
                self.leave_family(id, None);
                self.backlog.set_state(id, State::Stopping);
                true
            }
            _ => {
                self.finish(id);
                false
            }
        }
    }

    /// Moves a task to another lane, where it stands by its rank and its time of enrolment.
    pub fn set_lane(&mut self, id: TaskId, lane: LaneId) {
        self.backlog.set_lane(id, lane);
        self.tell_family(id);
        self.unpark_group_of(id);
    }

    /// Changes a task's rank. Doing so to every task takes O(n) in all.
    #[inline(always)]
    pub fn set_rank(&mut self, id: TaskId, rank: f64) {
        if let Some(group) = self.backlog.set_rank(id, rank) {
            self.unpark(group);
        }
        self.tell_family(id);
    }

    /// Changes a task's weight. If that takes the tasks under way over a limit, they run on.
    ///
    /// # Errors
    /// A task that waits could then never start.
    pub fn set_weight(&mut self, id: TaskId, weight: f64) -> Result<(), EnrollError> {
        let has_started = self.has_started(id);
        if !has_started {
            self.ask_gates_to_accept(&mut Constraints { weight, ..Constraints::NONE })?;
        }
        let old = mem::replace(&mut self.backlog.constraints_mut(id).weight, weight);
        if has_started {
            let task = Task { id, backlog: &self.backlog };
            self.gates.installed.iter_mut().for_each(|gate| gate.reweigh(task, old));
        }
        self.tell_family(id);
        Ok(())
    }

    /// Keeps one task from starting, or lets it go. An attempt under way is not affected.
    pub fn set_held(&mut self, id: TaskId, held: bool) {
        self.backlog.set_held(id, held);
        self.tell_family(id);
        self.unpark_group_of(id);
        if !self.has_line() {
            self.on_line_empty();
        }
    }

    #[inline(never)]
    fn enroll_past_gates(&mut self, lane: LaneId) -> Result<TaskId, EnrollError> {
        let mut constraints = Constraints::NONE;
        self.accept(&mut constraints)?;
        Ok(match constraints.group {
            Some(_) => self.backlog.insert(lane, false, constraints, State::Waiting),
            None => self.backlog.push(lane),
        })
    }

    fn accept(&mut self, task: &mut Constraints) -> Result<(), EnrollError> {
        if self.backlog.is_full() {
            return Err(EnrollError::Full);
        }
        self.ask_gates_to_accept(task)
    }

    fn ask_gates_to_accept(&mut self, task: &mut Constraints) -> Result<(), EnrollError> {
        let is_accepted = self.gates.installed.iter_mut().all(|gate| gate.accepts(task));
        if is_accepted { Ok(()) } else { Err(EnrollError::TooHeavy) }
    }

    #[inline(never)]
    fn on_line_empty(&mut self) {
        if let Some(budget) = self.budget() {
            budget.forget_waits();
        }
        // Starting over also hands ids out in memory order again, after cancels have shuffled them.
        if self.is_empty() && self.backlog.peak() > KEPT_CAPACITY {
            self.backlog.release_memory();
            self.timers = Timers::default();
            self.families = None;
            self.aging.iter_mut().for_each(|aging| aging.release_memory());
            self.gates.installed.iter_mut().for_each(|gate| gate.release_memory());
        }
    }
}
