//! Polling an engine, and having it woken.

use js_sys::Function;
use wasm_bindgen::prelude::*;

use super::engine::{Handle, engine, queue, timed_queue};
use super::{NONE, flag};
use framelane::engine::{LaneId, Millis, Queue, Step, StepKind, TaskId};
use framelane::web::{FrameSource, Frames};

/// A step crosses as its subject, shifted past its kind.
const STEP_KIND_BITS: u32 = 4;

/// In place of a step: poll again, with the time.
const NEEDS_TIME: i32 = -2;

/// In place of a step: poll again, once the code that awaits the last has had time to run.
const LINGER: i32 = -3;

/// How a step ended crosses as the task's id, shifted past this bit. Without it, it has finished.
const YIELDED: i32 = 1;

const NEEDS_ARMING: u32 = 1;
const NEEDS_MICROTASK: u32 = 2;
const EMPTY: u32 = 4;

/// Takes note of how the last step `ended`, unless that is `NONE`, and returns the next step,
/// `NONE` or `LINGER`. While `now` is NaN, it may return `NEEDS_TIME`.
#[wasm_bindgen]
pub fn poll(handle: Handle, ended: i32, mut now: Millis) -> i32 {
    let mut queue = timed_queue(handle);
    if ended != NONE && ended & YIELDED != 0 && queue.may_continue(now) {
        return encode(Step { kind: StepKind::Resume, subject: (ended >> 1).cast_unsigned() });
    }
    note_ending(&mut queue, ended);
    if now.is_nan() {
        if queue.needs_time() {
            return NEEDS_TIME;
        }
        now = 0.0;
    }
    match queue.poll(now) {
        Some(step) => encode(step),
        None if queue.take_linger() => LINGER,
        None => NONE,
    }
}

/// Takes note of how a step `ended`, where no poll follows at once.
#[wasm_bindgen]
pub fn end_step(handle: Handle, ended: i32) {
    note_ending(&mut queue(handle), ended);
}

/// `NEEDS_ARMING`, `NEEDS_MICROTASK` and `EMPTY`.
#[wasm_bindgen]
pub fn needs(handle: Handle) -> u32 {
    let needs = engine(handle).driver.needs();
    flag(needs.arming, NEEDS_ARMING)
        | flag(needs.microtask, NEEDS_MICROTASK)
        | flag(needs.is_empty, EMPTY)
}

#[wasm_bindgen]
pub fn arm(
    handle: Handle,
    callback: &Function,
    manual: bool,
    source: Option<FrameSource>,
    now: Millis,
) -> Result<bool, JsValue> {
    let frames = match source {
        Some(source) => Frames::Own(source),
        None if manual => Frames::Manual,
        None => Frames::Global,
    };
    engine(handle).driver.arm(callback, frames, now)
}

#[wasm_bindgen]
pub fn wake(handle: Handle, cause: f64, now: Millis) -> bool {
    engine(handle).driver.wake(cause, now)
}

#[wasm_bindgen]
pub fn tick(handle: Handle, length: Option<Millis>, now: Millis) {
    engine(handle).driver.tick(length, now);
}

#[wasm_bindgen]
pub fn interrupt(handle: Handle) {
    engine(handle).driver.interrupt();
}

/// The time since the last poll was not spent on the step that it gave.
#[wasm_bindgen]
pub fn skip_to(handle: Handle, now: Millis) {
    if let Some(budget) = queue(handle).budget() {
        budget.skip_to(now);
    }
}

#[wasm_bindgen]
pub fn has_line(handle: Handle) -> bool {
    queue(handle).has_line()
}

#[wasm_bindgen]
pub fn waiting(handle: Handle, lane: LaneId) -> u32 {
    queue(handle).waiting(lane)
}

#[wasm_bindgen]
pub fn running(handle: Handle, lane: LaneId) -> u32 {
    queue(handle).running(lane)
}

enum Stat {
    Frames = 0,
    Tasks = 1,
    Overruns = 2,
    LastSlice = 3,
    LongestSlice = 4,
    LastStep = 5,
}

#[wasm_bindgen]
pub fn stat(handle: Handle, stat: u8) -> f64 {
    let stats = queue(handle).budget().map(|budget| budget.stats).unwrap_or_default();
    match stat {
        _ if stat == Stat::Frames as u8 => stats.frames as f64,
        _ if stat == Stat::Tasks as u8 => stats.tasks as f64,
        _ if stat == Stat::Overruns as u8 => stats.overruns as f64,
        _ if stat == Stat::LastSlice as u8 => stats.last_slice,
        _ if stat == Stat::LongestSlice as u8 => stats.longest_slice,
        _ if stat == Stat::LastStep as u8 => stats.last_step,
        _ => f64::NAN,
    }
}

#[inline(always)]
fn note_ending(queue: &mut Queue, ended: i32) {
    match TaskId::try_from(ended >> 1) {
        Ok(id) if ended & YIELDED == 0 => queue.finish(id),
        Ok(id) => queue.suspend(id),
        Err(_) => {}
    }
}

#[inline(always)]
fn encode(step: Step) -> i32 {
    (step.subject << STEP_KIND_BITS | step.kind as u32).cast_signed()
}
