//! Getting a queue with a budget its turns, beside the other queues of its frame source.

use core::cell::{Cell, RefCell};

use js_sys::Function;
use wasm_bindgen::prelude::*;

use super::cause::{NO_FRAME, TURN_TIMER, VISIBILITY, WARNED, WOKEN};
use super::frame_requests::FrameRequests;
use super::global;
use super::record::{Record, Records};
use super::source::Source;
use crate::engine::page::{Cadence, Cause, Ledger, Member, Next, Surroundings, Wish};
use crate::engine::{Millis, NEVER, Queue};

/// How often work that is held for another window's frames looks whether that has been closed.
const CLOSED_CHECK: Millis = 1000.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Wait {
    /// The queue has no work.
    #[default]
    None,
    ForFrame,
    /// The frame has come, or is to be asked for afresh.
    Over,
}

/// What has been agreed with the other queues, and is still to be asked for.
pub struct Plan {
    record: Record,
    next: Next,
    cadence: Cadence,
    has_work: bool,
    /// The work is not to run until the page is seen again.
    is_held: bool,
}

#[derive(Default)]
pub struct Turns {
    pub pauses_when_hidden: Cell<bool>,
    member: RefCell<Member>,
    records: Records,
    record: RefCell<Option<Record>>,
    around: Cell<Surroundings>,
    wait: Cell<Wait>,
    requests: FrameRequests,
}

impl Turns {
    #[inline(always)]
    pub fn is_stale(&self, queue: &Queue, has_work: bool) -> bool {
        self.wait.get() != if has_work { Wait::ForFrame } else { Wait::None }
            || self.member.borrow().is_unsettled(queue)
    }

    /// The half of arming that needs the queue. It calls none of the application's code.
    pub fn plan(
        &self,
        queue: &mut Queue,
        callback: &Function,
        source: &Source,
        now: Millis,
    ) -> Plan {
        let record = self.records.of(&source.identity);
        if self.record.borrow().as_ref() != Some(&record) {
            self.leave();
            self.record.replace(Some(record.clone()));
        }
        let (mut ledger, mut member) = (record.read(), self.member.borrow_mut());
        let has_work = queue.demand().turn;
        let is_held = has_work && !source.is_manual && self.holds(&ledger, source.around);
        let wish = if !has_work || is_held || source.is_manual {
            Wish::Nothing
        } else if source.is_global && !source.around.hidden {
            Wish::EarlyTurn
        } else {
            Wish::Turn
        };
        queue.set_stalled(is_held, now);
        let next = member.settle(&mut ledger, queue, now, wish);
        if self.wait.get() != Wait::ForFrame {
            member.ask_for_frame(&ledger);
        }
        let cadence = ledger.cadence;
        record.write(ledger);
        record.set_callback(member.id(), (wish != Wish::Nothing).then_some(callback));
        Plan { record, next, cadence, has_work, is_held }
    }

    /// The other half. Returns whether the application is to be asked for a manual frame.
    pub fn request(
        &self,
        plan: Plan,
        callback: &Function,
        source: Source,
        now: Millis,
    ) -> Result<bool, JsValue> {
        match plan.next {
            Next::Nothing => {}
            Next::Timer => self.requests.ask_for_turn(callback),
            Next::Wake(id) => global::call_soon(&plan.record.callback(id), WOKEN),
            Next::Warn(id) => drop(plan.record.callback(id).call1(&JsValue::NULL, &WARNED.into())),
        }
        if !plan.has_work {
            self.wait.set(Wait::None);
            self.requests.withdraw_all();
            return Ok(false);
        }
        if self.wait.replace(Wait::ForFrame) == Wait::ForFrame {
            return Ok(false);
        }
        if source.is_manual {
            return Ok(true);
        }
        self.requests.listen_for_visibility(callback);
        // A page that says it is visible shows that it is seen again only by giving a frame.
        let frames = source.frames.filter(|_| !(plan.is_held && source.around.hidden));
        let asked = frames.map_or(Ok(()), |frames| self.requests.ask_for_frame(frames, callback));
        let has_frames = source.around.has_frames && asked.is_ok();
        self.around.set(Surroundings { has_frames, ..source.around });
        let timeout = match plan.is_held {
            false => plan.cadence.frame_timeout(now, self.around.get()),
            true if source.is_global || source.around.hidden => NEVER,
            true => CLOSED_CHECK,
        };
        self.requests.watchdog.give_up_after(timeout, callback, now);
        if source.is_global { Ok(false) } else { asked.map(|()| false) }
    }

    /// Drops the requests that a call to the callback has answered. Those may be the application's.
    /// Returns false for a call that means nothing.
    pub fn answer(&self, cause: f64, now: Millis) -> bool {
        match cause {
            NO_FRAME if !self.requests.watchdog.ring(now) => return false,
            WOKEN | WARNED => {}
            TURN_TIMER => self.requests.withdraw_turn(),
            VISIBILITY => self.interrupt(),
            _ => {
                self.wait.set(Wait::Over);
                self.requests.withdraw_frame();
            }
        }
        cause != VISIBILITY
    }

    /// Opens the turn that the call brings, if any.
    pub fn wake(&self, queue: &mut Queue, cause: f64, now: Millis) {
        let Some(record) = &*self.record.borrow() else { return };
        let (mut ledger, mut member) = (record.read(), self.member.borrow_mut());
        let around = Surroundings { hidden: global::is_hidden(), ..self.around.get() };
        let turn = match cause {
            WARNED => return member.note_rivals(&ledger, queue),
            WOKEN => Cause::Woken,
            TURN_TIMER => Cause::Timer,
            _ => {
                member.note_frame(&mut ledger, now, (cause != NO_FRAME).then_some(cause), around);
                Cause::Frame
            }
        };
        if self.holds(&ledger, around) {
            self.wait.set(Wait::Over);
        } else {
            member.take_turn(&mut ledger, queue, now, turn);
        }
        record.write(ledger);
    }

    pub fn tick(&self, queue: &mut Queue, length: Option<Millis>, now: Millis) {
        let mut member = self.member.borrow_mut();
        if let Some(record) = &*self.record.borrow() {
            let mut ledger = record.read();
            member.end_turn(&mut ledger, queue, now);
            record.write(ledger);
        }
        member.tick(queue, now, length);
    }

    /// Withdraws every request, so that the next plan starts afresh.
    pub fn interrupt(&self) {
        self.wait.set(Wait::Over);
        self.requests.withdraw_all();
    }

    fn holds(&self, ledger: &Ledger, around: Surroundings) -> bool {
        self.pauses_when_hidden.get() && ledger.cadence.is_unseen(around)
    }

    fn leave(&self) {
        if let Some(record) = self.record.take() {
            let (mut ledger, mut member) = (record.read(), self.member.borrow_mut());
            record.set_callback(member.id(), None);
            member.leave(&mut ledger);
            record.write(ledger);
        }
    }
}

impl Drop for Turns {
    fn drop(&mut self) {
        self.leave();
    }
}
