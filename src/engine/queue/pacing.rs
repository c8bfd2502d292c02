//! What the host tells a queue about the thread and the passing of time.

use super::Queue;
use crate::engine::pace::Pace;
use crate::engine::{Millis, NEVER, Thread};

impl Queue {
    /// Opens a slice that shares its frame with no other queue, of `length` if that is given.
    pub fn tick(&mut self, now: Millis, length: Option<Millis>) {
        if let Pace::Frames(budget) = &mut self.pace {
            budget.tick(now, length, self.backlog.lanes());
        }
    }

    /// Whether, after a poll that gave no step, the host should let microtasks run and poll again.
    /// Code that awaits a task, or that a task awaits, then runs where the clock can see it.
    pub fn take_linger(&mut self) -> bool {
        let has_line = self.has_line();
        match &mut self.pace {
            Pace::Frames(budget) => !has_line && budget.take_linger(),
            Pace::Free(free) => free.burst.end(),
        }
    }

    /// Makes a pool let the event loop turn every few milliseconds, counted over all the pools of
    /// `thread`. None is for one whose tasks run elsewhere.
    pub fn run_on(&mut self, thread: Option<&'static Thread>) {
        if let Pace::Free(free) = &mut self.pace {
            free.thread = thread;
        }
    }

    /// Says whether more work may follow an empty queue without the event loop having turned.
    pub fn set_expects_more(&mut self, expects_more: bool) {
        if let Pace::Free(free) = &mut self.pace {
            free.expects_more = expects_more;
        }
    }

    /// Whether it is empty, and has no more use for an alarm.
    #[inline(always)]
    pub fn is_idle(&self) -> bool {
        self.is_empty()
            && !matches!(&self.pace, Pace::Free(free) if free.expects_more && free.alarm() < NEVER)
    }

    /// To be called when the alarm that [`demand`](Self::demand) asks for rings, which shows that the
    /// event loop `has_turned`, and when it is withdrawn from an idle queue.
    pub fn let_go_of_thread(&mut self, now: Millis, has_turned: bool) {
        if let Pace::Free(free) = &mut self.pace {
            free.let_go(now, has_turned);
        }
    }

    /// That long has passed in which work could not go on, so its timeouts and graces end later.
    /// Delays and back-offs do not. Time within a stall is allowed for when that ends.
    #[inline(never)]
    pub fn postpone(&mut self, by: Millis) {
        if self.stalled_since.is_some() {
            return;
        }
        let backlog = &*self.backlog;
        self.timers.move_all(&|id, at| if backlog.state(id).has_started() { at + by } else { at });
        self.gates.installed.iter_mut().for_each(|gate| gate.postpone(by));
    }

    /// While the host keeps waiting work from its turn, no deadline passes.
    pub fn set_stalled(&mut self, is_stalled: bool, now: Millis) {
        if is_stalled {
            self.stalled_since.get_or_insert(now);
        } else if let Some(since) = self.stalled_since.take() {
            self.postpone(now - since);
        }
    }

    /// No lane above this one has a line.
    #[inline(always)]
    pub(in crate::engine) fn highest_possible_lane(&self) -> usize {
        self.backlog.highest_possible_lane()
    }

    /// The highest lane that has a line, unless nothing may start.
    pub(in crate::engine) fn lane_in_turn(&mut self) -> Option<usize> {
        self.can_choose().then(|| self.backlog.top_lane())
    }

    pub(in crate::engine) fn begin_slice(&mut self, now: Millis) {
        if let Pace::Frames(budget) = &mut self.pace {
            budget.begin_slice(now, self.backlog.lanes());
        }
    }
}
