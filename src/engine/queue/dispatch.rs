//! What happens next.

use super::Queue;
use crate::engine::backlog::State;
use crate::engine::gate::{Outcome, Refusal, Task, Wait};
use crate::engine::pace::Pace;
use crate::engine::{GroupId, Millis, NEVER, Step, StepKind, TaskId, smaller};

/// When a queue needs to be polled again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Demand {
    /// In the next frame if it has a budget, and otherwise at once.
    pub turn: bool,
    /// At this time in any case. `-NEVER` is as soon as the event loop has turned.
    pub at: Millis,
}

impl Queue {
    /// The next thing to do. Poll until there is none, and then see to the [`demand`](Self::demand).
    #[inline(always)]
    pub fn poll(&mut self, now: Millis) -> Option<Step> {
        self.refusal = None;
        let step = self.next_step(now);
        self.backlog.mark_seen();
        self.gates.mark_seen();
        step
    }

    /// Whether the generator that the last poll gave a step may take another at once. That is what
    /// [`suspend`](Self::suspend) and a poll would come to, without moving it there and back.
    #[inline(always)]
    pub fn may_continue(&self, now: Millis) -> bool {
        matches!(&self.pace, Pace::Frames(budget) if budget.was_instant(now) && !budget.limits_weight())
            && !self.backlog.has_changed()
            && !self.paused
    }

    /// Whether [`poll`](Self::poll) depends on the time. A clock costs more to read than a poll.
    #[inline(always)]
    pub fn needs_time(&self) -> bool {
        let is_paced = match &self.pace {
            Pace::Frames(_) => true,
            Pace::Free(free) => {
                free.thread.is_some()
                    && (self.can_choose() || self.backlog.has_yielded() || self.has_lender())
            }
        };
        is_paced
            || self.has_timeouts
            || !self.timers.is_empty()
            || self.gates.installed.iter().any(|gate| gate.needs_time(self.backlog.in_line()))
    }

    /// When to poll again.
    #[inline(always)]
    pub fn demand(&mut self) -> Demand {
        let is_blocked =
            self.refusal.is_some() && !self.backlog.has_changed() && !self.gates.has_changed();
        let mut demand = Demand { turn: self.can_choose() && !is_blocked, at: NEVER };
        if let Pace::Free(free) = &self.pace {
            demand.turn |= self.backlog.has_yielded() && !self.paused;
            demand.turn |= self.has_lender() && !is_blocked;
            demand.turn &= !free.is_waiting();
            demand.at = free.alarm();
        }
        if !self.timers.is_empty() || self.has_gates() {
            demand.at = smaller(demand.at, self.next_deadline());
        }
        demand
    }

    /// Brings the first parked task of a group back into line, unless it would be parked again.
    ///
    /// This follows every change to a group that could let a parked task start, or could put it
    /// ahead of the members in line.
    #[inline(never)]
    pub(super) fn unpark(&mut self, group: GroupId) {
        if let Some(families) = &mut self.families {
            families.lenders.unpark(group);
        }
        if let Some(id) = self.backlog.first_parked(group)
            && !self.gates.parks(Task { id, backlog: &self.backlog })
        {
            self.backlog.set_state(id, State::Waiting);
        }
    }

    pub(super) fn unpark_group_of(&mut self, id: TaskId) {
        if let Some(group) = self.backlog.constraints(id).group {
            self.unpark(group);
        }
    }

    #[inline(always)]
    pub(super) fn can_choose(&self) -> bool {
        self.has_line() && self.gates.slots.has_room() && !self.paused
    }

    #[inline(never)]
    fn next_deadline(&mut self) -> Millis {
        if self.is_empty() || self.stalled_since.is_some() {
            return NEVER;
        }
        let deadlines = self.gates.installed.iter().map(|gate| gate.next_deadline());
        let at = deadlines.fold(self.timers.earliest(), smaller);
        match self.refusal {
            Some(Refusal { wait: Wait::InLine(until), .. }) => smaller(at, until),
            _ => at,
        }
    }

    #[inline(always)]
    fn next_step(&mut self, now: Millis) -> Option<Step> {
        if self.budget().is_some_and(|budget| budget.end_step(now)) {
            return Some(StepKind::Overrun.of(0));
        }
        if (self.has_gates() || !self.timers.is_empty())
            && let Some(step) = self.advance(now)
        {
            return Some(step);
        }
        while self.can_choose() {
            let top = self.backlog.top_lane();
            let lane = match &mut self.pace {
                Pace::Frames(budget) => budget.grant(now, top, self.backlog.lanes()),
                Pace::Free(_) => Some(top),
            };
            let Some(lane) = lane else { break };
            let head = self.backlog.head(lane);
            let id = if self.aging.is_some() { self.choose_by_age(head, now) } else { head };
            if let Pace::Frames(budget) = &mut self.pace
                && budget.limits_weight()
                && !budget.carry(self.backlog.constraints(id).weight, lane, top)
            {
                break;
            }
            if self.backlog.state(id) == State::Yielded {
                self.backlog.run_head(id, lane);
                return Some(StepKind::Resume.of(id));
            }
            let Err(refusal) = self.gates.ask(Task { id, backlog: &self.backlog }, now) else {
                if let Pace::Free(free) = &mut self.pace
                    && !free.grant_start(now)
                {
                    return None;
                }
                return Some(if id == head {
                    self.start(id, lane, now)
                } else {
                    self.start_out_of_line(id, now)
                });
            };
            match refusal.wait {
                Wait::Parked => self.backlog.set_state(id, State::Parked),
                Wait::Forever => return Some(StepKind::Refused.of(id)),
                Wait::InLine(_) => {
                    self.refusal = Some(refusal);
                    return self.rest(Some(id), now);
                }
            }
        }
        self.rest(None, now)
    }

    #[inline(never)]
    fn choose_by_age(&mut self, head: TaskId, now: Millis) -> TaskId {
        let Some(aging) = &mut self.aging else { return head };
        aging.choose(head, &mut self.backlog, &self.gates, now)
    }

    #[inline(never)]
    fn advance(&mut self, now: Millis) -> Option<Step> {
        while let Some(group) = self.gates.installed.iter_mut().find_map(|gate| gate.reopen(now)) {
            self.unpark(group);
        }
        while self.stalled_since.is_none()
            && let Some(id) = self.timers.take_due(now)
        {
            let state = self.backlog.state(id);
            if state == State::Sleeping {
                self.backlog.set_state(id, State::Waiting);
                self.tell_family(id);
                continue;
            }
            let (task, is_stopping) =
                (Task { id, backlog: &self.backlog }, state == State::Stopping);
            match self
                .gates
                .installed
                .iter_mut()
                .find_map(|gate| gate.extra_time(task, is_stopping))
            {
                Some(extra) => self.timers.set(id, now + extra),
                None if is_stopping => return Some(StepKind::GraceOver.of(id)),
                None => {
                    self.observe(id, Outcome::TimedOut, now);
                    return Some(StepKind::TimedOut.of(id));
                }
            }
        }
        self.gates.installed.iter_mut().find_map(|gate| gate.advance(now))
    }

    #[inline(always)]
    fn start(&mut self, id: TaskId, lane: usize, now: Millis) -> Step {
        self.gates.charge(Task { id, backlog: &self.backlog }, now);
        self.backlog.run_head(id, lane);
        if let Some(budget) = self.budget() {
            budget.stats.tasks += 1;
        }
        if self.backlog.may_have_constraints(id) || self.aging.is_some() {
            self.start_constrained(id, now);
        }
        self.tell_family(id);
        StepKind::Start.of(id)
    }

    #[inline(never)]
    pub(super) fn start_out_of_line(&mut self, id: TaskId, now: Millis) -> Step {
        self.gates.charge(Task { id, backlog: &self.backlog }, now);
        self.backlog.set_state(id, State::Running);
        self.start_constrained(id, now);
        self.tell_family(id);
        StepKind::Start.of(id)
    }

    #[inline(never)]
    fn start_constrained(&mut self, id: TaskId, now: Millis) {
        if let Some(aging) = &mut self.aging {
            aging.note_start(id, &self.backlog);
        }
        let (task, timeout) =
            (Task { id, backlog: &self.backlog }, self.backlog.constraints(id).timeout);
        if timeout < NEVER {
            let delay: Millis =
                self.gates.installed.iter().map(|gate| gate.start_delay(task)).sum();
            self.timers.set(id, now + delay + timeout);
        }
        self.unpark_group_of(id);
    }

    /// Nothing in line can start. A child may still borrow a slot, or a generator take a step.
    #[inline(never)]
    fn rest(&mut self, head: Option<TaskId>, now: Millis) -> Option<Step> {
        if self.has_lender()
            && (head.is_some() || !self.can_choose())
            && let Some(step) = self.lend(now)
        {
            self.refusal = None;
            return Some(step);
        }
        if let Pace::Free(free) = &mut self.pace
            && self.backlog.has_yielded()
            && !self.paused
            && free.grant(now)
        {
            let id = self.backlog.first_yielded()?;
            self.backlog.set_state(id, State::Running);
            return Some(StepKind::Resume.of(id));
        }
        let backlog = &*self.backlog;
        let head = head.map(|id| Task { id, backlog });
        let mut gates = self.gates.installed.iter_mut();
        let step = gates.find_map(|gate| gate.rest(head, backlog.in_line(), now));
        match &mut self.pace {
            _ if step.is_some() => self.refusal = None,
            Pace::Frames(budget) => budget.rest(now),
            Pace::Free(_) => {}
        }
        step
    }
}
