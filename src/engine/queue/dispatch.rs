//! What happens next.

use super::Queue;
use crate::engine::gate::Obstacle;
use crate::engine::lane::Lane;
use crate::engine::task::State;
use crate::engine::{Millis, NEVER, Step, StepKind, TaskId};

/// Generators outside a budget let the event loop turn after this long.
const STINT: Millis = 5.0;
/// And they wait this long, so that no microtask can start them again before it has.
const BREATH: Millis = 1.0;

/// When a queue needs to be polled again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Demand {
    /// In the next frame if it has a budget, and otherwise at once.
    pub turn: bool,
    /// At this time in any case.
    pub at: Millis,
}

impl Queue {
    /// Opens a slice, of `length` if that is given and otherwise as the budget says.
    pub fn begin(&mut self, now: Millis, length: Option<Millis>) {
        if let Some(budget) = &mut self.budget {
            budget.begin(now, length, &self.lanes);
        }
    }

    /// The next thing to do. Poll until there is none, and then see to the [`demand`](Self::demand).
    pub fn poll(&mut self, now: Millis) -> Option<Step> {
        self.rates.stamp(now);
        if self.budget.as_mut().is_some_and(|budget| budget.end_step(now)) {
            return Some(StepKind::Overrun.of(0));
        }
        self.stalled_until = NEVER;
        self.slots.set_lease_wanted(false);
        let step = self
            .pass_deadlines(now)
            .or_else(|| self.take_from_line(now))
            .or_else(|| self.resume_unbudgeted(now));
        if step.is_none() {
            self.rest(now);
        }
        step
    }

    /// Whether [`poll`](Self::poll) depends on the time. A clock costs more to read than a poll.
    pub fn needs_time(&self) -> bool {
        self.budget.is_some()
            || self.has_timeouts
            || self.workers.is_some()
            || !(self.timers.is_empty() && self.rates.is_empty() && self.yielded.is_empty())
    }

    /// When to poll again.
    pub fn demand(&mut self) -> Demand {
        let has_work = match self.budget {
            Some(_) => self.has_line(),
            None if self.stalled => false,
            None => (self.has_line() && self.slots.has_room()) || !self.yielded.is_empty(),
        };
        let mut at = NEVER;
        if !self.is_empty() {
            at = self.timers.earliest();
            if self.stalled_until < at {
                at = self.stalled_until;
            }
            if let Some(workers) = &self.workers {
                at = at.min(workers.start_deadline().0);
            }
        }
        Demand { turn: has_work && !self.paused, at }
    }

    fn pass_deadlines(&mut self, now: Millis) -> Option<Step> {
        while let Some(id) = self.timers.take_due(now) {
            match self.tasks[id].state {
                State::Sleeping => self.shift(id, State::Waiting),
                State::Lingering => return Some(StepKind::GraceOver.of(id)),
                _ => return Some(StepKind::TimedOut.of(id)),
            }
        }
        let (deadline, worker) = self.workers.as_ref()?.start_deadline();
        (deadline <= now).then(|| StepKind::StartTimedOut.of(worker))
    }

    fn take_from_line(&mut self, now: Millis) -> Option<Step> {
        while !self.paused && self.has_line() && self.slots.has_room() {
            let mut lane = self.lanes.iter().position(Lane::has_line)?;
            if let Some(budget) = &mut self.budget {
                lane = budget.grant(now, lane, &self.lanes)?;
            }
            let id = self.lanes[lane].head(&self.tasks, &mut self.positions)?;
            if self.tasks[id].state == State::Yielded {
                return Some(self.resume(id));
            }
            match self.ask_gates(id, now) {
                Ok(worker) => return Some(self.start(id, worker, now)),
                Err(Obstacle::Wait) => break,
                Err(Obstacle::Park) => self.shift(id, State::Parked),
                Err(Obstacle::Refuse) => return Some(StepKind::Refused.of(id)),
                Err(Obstacle::Spawn(worker)) => {
                    self.workers.as_mut()?.spawn(worker, now);
                    return Some(StepKind::Spawn.of(worker.into()));
                }
            }
        }
        None
    }

    /// Whether the task may start, and in which worker if there are any.
    fn ask_gates(&mut self, id: TaskId, now: Millis) -> Result<u8, Obstacle> {
        let terms = self.tasks.terms(id);
        if terms.group.is_some_and(|group| !self.groups.has_room(group)) {
            return Err(Obstacle::Park);
        }
        if !self.rates.is_empty() {
            if !self.rates.can_ever_admit(terms.weight) {
                return Err(Obstacle::Refuse);
            }
            // Lighter tasks wait behind this one. If they passed it, it might never start.
            let opens_at = self.rates.opens_at(terms.weight);
            if opens_at > now {
                self.stalled_until = opens_at;
                return Err(Obstacle::Wait);
            }
        }
        if self.slots.lacks_lease() {
            self.slots.set_lease_wanted(true);
            return Err(Obstacle::Wait);
        }
        match &self.workers {
            Some(workers) => workers.choose(now, terms, self.in_line),
            None => Ok(0),
        }
    }

    fn start(&mut self, id: TaskId, worker: u8, now: Millis) -> Step {
        if let Some(workers) = &mut self.workers {
            let terms = self.tasks.terms_mut(id);
            terms.worker = worker;
            workers.occupy(terms, self.lanes.iter().map(|lane| lane.waiting).sum());
        }
        if let Some(budget) = &mut self.budget {
            budget.stats.tasks += 1;
        }
        self.shift(id, State::Running);
        self.slots.occupy();
        let terms = self.tasks.terms(id);
        self.rates.charge(terms.weight);
        if terms.timeout < NEVER {
            self.timers.set(id, now + terms.timeout);
        }
        if let Some(group) = terms.group {
            self.groups.get(group).running += 1;
            self.invite(group);
        }
        StepKind::Start.of(id)
    }

    fn resume(&mut self, id: TaskId) -> Step {
        self.shift(id, State::Running);
        StepKind::Resume.of(id)
    }

    fn resume_unbudgeted(&mut self, now: Millis) -> Option<Step> {
        let first = self.yielded.peek(&mut self.positions).filter(|_| !self.paused)?;
        if now - self.stint_start >= STINT {
            self.breath_until = now + BREATH;
        }
        if now < self.breath_until {
            self.stalled_until = self.stalled_until.min(self.breath_until);
            return None;
        }
        self.stint_start = self.stint_start.min(now);
        Some(self.resume(first.id))
    }

    fn rest(&mut self, now: Millis) {
        self.stalled = true;
        self.stint_start = NEVER;
        if let Some(budget) = &mut self.budget {
            budget.rest(now);
        }
        if let Some(workers) = &mut self.workers {
            workers.close_batches(self.in_line == 0);
        }
    }
}
