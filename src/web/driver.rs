//! A queue, with the requests that get it polled.

use core::cell::{Cell, RefCell, RefMut};

use js_sys::Function;
use wasm_bindgen::prelude::*;

use super::global::{self, FrameSource};
use super::request::Request;
use crate::engine::{Cadence, Demand, Millis, NEVER, Queue, Surroundings, Sweeper, TaskId};

// A frame calls back with its timestamp. The rest say who they are.
const ALARM: f64 = -1.0;
const NO_FRAME: f64 = -2.0;
const PAINTED: f64 = -3.0;
const VISIBILITY: f64 = -4.0;

/// Where a queue with a budget gets its turns.
pub enum Frames {
    /// From the global scope, and from timers where no frames come.
    Global,
    /// From the application's own source.
    Own(FrameSource),
    /// From calls to [`Driver::tick`].
    Manual,
}

/// Where a queue with a budget is in asking for turns.
#[derive(Clone, Copy, PartialEq)]
enum Turn {
    Unwanted,
    Requested,
    /// It still listens for the page to be hidden: starting and stopping that for each frame would
    /// take a twentieth of the budget.
    Taken,
}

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

/// The host gives it one callback, which must call [`wake`](Self::wake) with its first argument,
/// then poll the queue until there is no step, and then [`arm`](Self::arm). It also reads the clock.
///
/// The callback is held only while something has been asked for, so an idle queue can be
/// collected. A frame source may call back into the host, so no borrow is held across one.
pub struct Driver {
    sweeper: RefCell<Sweeper>,
    framed: bool,
    /// Whether turns stop while the page is hidden.
    pub pauses_when_hidden: Cell<bool>,
    cadence: Cell<Cadence>,
    turn: Cell<Turn>,
    frame: Cell<Option<Request>>,
    no_frame: Cell<Option<Request>>,
    visibility: Cell<Option<Request>>,
    painted: Cell<Option<Request>>,
    alarm: Cell<Option<Request>>,
    alarm_at: Cell<Millis>,
}

impl Driver {
    /// Takes charge of `queue`.
    pub fn new(mut queue: Queue) -> Self {
        Self {
            framed: queue.budget().is_some(),
            sweeper: RefCell::new(Sweeper::new(queue)),
            pauses_when_hidden: Cell::new(false),
            cadence: Cell::default(),
            turn: Cell::new(Turn::Unwanted),
            frame: Cell::new(None),
            no_frame: Cell::new(None),
            visibility: Cell::new(None),
            painted: Cell::new(None),
            alarm: Cell::new(None),
            alarm_at: Cell::new(NEVER),
        }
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
        Needs {
            arming: self.turn_is_stale(demand) || self.alarm_is_stale(demand, is_empty),
            microtask: demand.turn && !self.framed,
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
        let demand = self.queue().demand();
        if self.alarm_is_stale(demand, self.queue().is_empty()) {
            self.alarm_at.set(demand.at);
            let set = || Request::timer(&tagged(callback, ALARM), demand.at - now);
            self.alarm.set((demand.at < NEVER).then(set));
        }
        if !self.turn_is_stale(demand) {
            return Ok(false);
        }
        if !demand.turn {
            self.interrupt();
            return Ok(false);
        }
        self.turn.set(Turn::Requested);
        match frames {
            Frames::Manual => return Ok(true),
            Frames::Global => drop(self.request_turn(callback, global::frame_source(), false, now)),
            Frames::Own(source) => self.request_turn(callback, Some(source), true, now)?,
        }
        Ok(false)
    }

    /// Takes note of a call to the callback, and opens a slice if it brings one.
    pub fn wake(&self, callback: &Function, cause: f64, now: Millis) {
        if cause == ALARM {
            self.queue().check_workers(now);
            self.alarm_at.set(NEVER);
            return self.alarm.set(None);
        }
        self.painted.set(None);
        if cause != PAINTED {
            self.end_wait(Turn::Taken);
            let hidden = global::is_hidden();
            if cause == VISIBILITY || (hidden && self.pauses_when_hidden.get()) {
                return self.interrupt();
            }
            let in_frame = cause != NO_FRAME;
            self.cadence.set(self.cadence.get().after_turn(now, hidden, in_frame));
            if in_frame && self.queue().budget().is_some_and(|budget| budget.frame(now, cause)) {
                return self.painted.set(Some(Request::timer(&tagged(callback, PAINTED), 0.0)));
            }
        }
        self.queue().begin(now, None);
    }

    /// Opens a slice now, in place of the one that was asked for.
    pub fn tick(&self, length: Option<Millis>, now: Millis) {
        self.interrupt();
        self.queue().begin(now, length);
    }

    /// Withdraws the request for a turn, so that the next [`arm`](Self::arm) starts afresh.
    pub fn interrupt(&self) {
        self.end_wait(Turn::Unwanted);
        self.visibility.set(None);
        self.painted.set(None);
        if let Some(budget) = self.queue().budget() {
            budget.interrupt();
        }
    }

    fn end_wait(&self, turn: Turn) {
        self.turn.set(turn);
        self.no_frame.set(None);
        self.frame.set(None);
    }

    fn request_turn(
        &self,
        callback: &Function,
        source: Option<FrameSource>,
        own_frames: bool,
        now: Millis,
    ) -> Result<(), JsValue> {
        let listen = || Request::visibility(tagged(callback, VISIBILITY));
        self.visibility.set(self.visibility.take().or_else(listen));
        let hidden = global::is_hidden();
        if hidden && self.pauses_when_hidden.get() {
            return Ok(());
        }
        let frame = source.map(|source| Request::frame(source, callback)).transpose();
        let around = Surroundings { hidden, has_frames: matches!(frame, Ok(Some(_))), own_frames };
        let timeout = self.cadence.get().frame_timeout(now, around);
        let no_frame = tagged(callback, NO_FRAME);
        let message = (timeout == 0.0).then(|| Request::message(&no_frame)).flatten();
        let timer = || (timeout < NEVER).then(|| Request::timer(&no_frame, timeout));
        self.no_frame.set(message.or_else(timer));
        self.frame.set(frame?);
        Ok(())
    }

    #[inline(always)]
    fn turn_is_stale(&self, demand: Demand) -> bool {
        self.framed && self.turn.get() != if demand.turn { Turn::Requested } else { Turn::Unwanted }
    }

    /// An alarm that is too early is left to ring: with timeouts, every task would move it.
    #[inline(always)]
    fn alarm_is_stale(&self, demand: Demand, is_empty: bool) -> bool {
        let set_for = self.alarm_at.get();
        demand.at < set_for || (set_for < NEVER && is_empty)
    }
}

fn tagged(callback: &Function, cause: f64) -> Function {
    callback.bind1(&JsValue::UNDEFINED, &JsValue::from(cause)).unchecked_into()
}
