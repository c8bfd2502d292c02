//! A queue, with the requests that get it polled.

use core::cell::{RefCell, RefMut};

use js_sys::Function;
use wasm_bindgen::prelude::*;

use super::alarm::Alarm;
use super::cause::{ALARM, ALARM_MESSAGE, WARNED};
use super::source::{Frames, Source};
use super::turns::Turns;
use crate::engine::{Millis, Queue, Sweeper, TaskId};

/// What a driver needs of its host.
#[derive(Clone, Copy, Debug)]
pub struct Needs {
    /// A call to [`Driver::arm`].
    pub arming: bool,
    /// To be polled in a microtask, which the host can queue for much less than wasm can.
    pub microtask: bool,
    /// Whether nothing waits, runs or is stopping.
    pub is_empty: bool,
}

/// The host gives it one callback, which must call [`wake`](Self::wake) with its first argument. If
/// that says so, it polls the queue until there is no step, and then calls [`arm`](Self::arm). The
/// host also reads the clock.
///
/// The callback is held only while something has been asked for, so an idle queue can be
/// collected. A frame source may call back into the host, so no borrow is held across one.
pub struct Driver {
    sweeper: RefCell<Sweeper>,
    alarm: Alarm,
    /// For a queue with a budget.
    turns: Option<Turns>,
}

impl Driver {
    /// Takes charge of `queue`.
    pub fn new(mut queue: Queue) -> Self {
        let turns = queue.budget().map(|_| Turns::default());
        Self { sweeper: RefCell::new(Sweeper::new(queue)), alarm: Alarm::default(), turns }
    }

    /// The queue. After changing it, [`arm`](Self::arm).
    #[inline(always)]
    pub fn queue(&self) -> RefMut<'_, Queue> {
        RefMut::map(self.sweeper.borrow_mut(), Sweeper::queue)
    }

    /// Forgets a task that has not started. Returns false if the [`needs`](Self::needs) are as before.
    #[inline(always)]
    pub fn cancel(&self, id: TaskId) -> bool {
        self.sweeper.borrow_mut().cancel(id)
    }

    /// What the host has to do after a change.
    #[inline(always)]
    pub fn needs(&self) -> Needs {
        let mut queue = self.queue();
        let (demand, is_empty) = (queue.demand(), queue.is_empty());
        let turns = self.turns.as_ref();
        Needs {
            arming: turns.is_some_and(|turns| turns.is_stale(&queue, demand.turn))
                || self.alarm.is_stale(demand.at, queue.is_idle()),
            microtask: demand.turn && turns.is_none(),
            is_empty,
        }
    }

    /// Asks for what the queue needs, and withdraws what it no longer does.
    ///
    /// Returns whether the application is now to be asked for a manual frame.
    ///
    /// # Errors
    /// What the application's frame source threw. Timers stand in for it.
    pub fn arm(&self, callback: &Function, frames: Frames, now: Millis) -> Result<bool, JsValue> {
        let Some(turns) = &self.turns else {
            self.set_alarm(callback, now);
            return Ok(false);
        };
        let source = Source::resolve(frames);
        let plan = turns.plan(&mut self.queue(), callback, &source, now);
        self.set_alarm(callback, now);
        turns.request(plan, callback, source, now)
    }

    /// Takes note of a call to the callback, and opens a turn if it brings one. Returns whether to poll.
    pub fn wake(&self, cause: f64, now: Millis) -> bool {
        if cause == ALARM || cause == ALARM_MESSAGE {
            let mut queue = self.queue();
            if self.alarm.ring(cause, now) {
                queue.let_go_of_thread(now, true);
            }
            if cause == ALARM {
                queue.check_workers(now);
            }
        } else if let Some(turns) = self.turns.as_ref().filter(|turns| turns.answer(cause, now)) {
            turns.wake(&mut self.queue(), cause, now);
        }
        cause != WARNED
    }

    /// Opens a slice now, in place of the one that was asked for.
    pub fn tick(&self, length: Option<Millis>, now: Millis) {
        if let Some(turns) = &self.turns {
            turns.interrupt();
            turns.tick(&mut self.queue(), length, now);
        }
    }

    /// Withdraws the request for a frame, so that the next [`arm`](Self::arm) starts afresh.
    pub fn interrupt(&self) {
        if let Some(turns) = &self.turns {
            turns.interrupt();
        }
    }

    /// Says whether turns stop while the page is hidden.
    pub fn set_pauses_when_hidden(&self, pauses: bool) {
        if let Some(turns) = &self.turns {
            turns.pauses_when_hidden.set(pauses);
        }
    }

    fn set_alarm(&self, callback: &Function, now: Millis) {
        let (at, is_idle) = {
            let mut queue = self.queue();
            if queue.is_idle() {
                queue.let_go_of_thread(now, false);
            }
            (queue.demand().at, queue.is_idle())
        };
        if self.alarm.is_stale(at, is_idle) {
            self.alarm.set(callback, at, now);
        }
    }
}
