//! The pace of a queue that does not wait for frames.
//!
//! It starts tasks in microtasks, so by itself it would keep the thread for as long as it has work.
//! Only a callback can prove that the event loop has turned. So a queue that starts something asks
//! for one at once, and if it has not come in a few milliseconds, waits for it.

use super::burst::Burst;
use crate::engine::{Millis, NEVER, Thread, smaller};

/// How long all the pools of a thread may keep it.
const LONGEST_HOLD: Millis = 4.0;

/// An empty queue asks for no callback. Work that follows within this is taken for the same hold,
/// as in a loop that awaits each task. It is more than one step of a 1 ms clock.
const LONGEST_GAP: Millis = 1.5;

pub struct Free {
    /// Whether more work may follow though the queue is empty, as from a `map` that awaits its source.
    pub expects_more: bool,
    /// How long abandoned work keeps its slot.
    pub grace: Millis,
    /// None for a queue whose tasks run elsewhere.
    pub thread: Option<&'static Thread>,
    /// When it started something, if the event loop has not turned since. Once it waits, `-NEVER`.
    held_since: Millis,
    /// It has waited for the event loop, so it gets one step however many other pools have too.
    is_owed_a_step: bool,
    pub burst: Burst,
}

impl Free {
    pub fn new(grace: Millis) -> Self {
        Self {
            expects_more: false,
            grace,
            thread: None,
            held_since: NEVER,
            is_owed_a_step: false,
            burst: Burst::default(),
        }
    }

    /// Whether a task may start now.
    #[inline(always)]
    pub fn grant_start(&mut self, now: Millis) -> bool {
        self.thread.is_none() || (self.burst.admit(now) && self.grant(now))
    }

    /// Whether a step may be taken now.
    #[inline(always)]
    pub fn grant(&mut self, now: Millis) -> bool {
        let Some(thread) = self.thread else { return true };
        if self.held_since == NEVER {
            self.held_since = now;
            if !(0.0..LONGEST_GAP).contains(&(now - thread.last_held.get())) {
                thread.held_since.set(now);
            }
        }
        thread.last_held.set(now);
        // Those that wait each get a callback of their own, and a timer may be behind them all.
        let rivals = thread.waiting.get();
        let held_for = now - smaller(self.held_since, thread.held_since.get());
        if core::mem::take(&mut self.is_owed_a_step) || held_for * (1.0 + rivals) < LONGEST_HOLD {
            return true;
        }
        thread.waiting.set(rivals + f64::from(!self.is_waiting()));
        self.held_since = -NEVER;
        false
    }

    /// Whether it starts nothing until the event loop has turned.
    #[inline(always)]
    pub fn is_waiting(&self) -> bool {
        self.held_since == -NEVER
    }

    /// When it is to be called back: a time that has passed, or never.
    #[inline(always)]
    pub fn alarm(&self) -> Millis {
        self.held_since
    }

    /// The event loop has turned, or else the queue is empty.
    pub fn let_go(&mut self, now: Millis, has_turned: bool) {
        let Some(thread) = self.thread else { return };
        thread.waiting.set(thread.waiting.get() - f64::from(self.is_waiting()));
        if has_turned {
            thread.held_since.set(now);
            self.is_owed_a_step = self.is_waiting();
        } else if self.held_since < NEVER {
            thread.last_held.set(now);
        }
        self.held_since = NEVER;
    }
}
