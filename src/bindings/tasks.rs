//! The tasks of an engine.

use wasm_bindgen::prelude::*;

use super::engine::{Handle, engine, queue, timed_queue};
use super::{NONE, flag};
use framelane::engine::{EnrollError, LaneId, Millis, TaskId};
use framelane::web::Needs;

/// The lowest bit of what enrolling returns. Most tasks need nothing of the host, and this saves
/// the crossing that would say so.
const NEEDS_ATTENTION: u32 = 1;

const FINISHED: u32 = 1;

/// The id, shifted past `NEEDS_ATTENTION`, or a negated `EnrollError`.
#[wasm_bindgen]
pub fn enroll(handle: Handle, lane: LaneId) -> i32 {
    let enrolled = queue(handle).enroll(lane);
    // V8 learns nothing from a function's first calls, and only a burst's first task needs attention.
    // Unless it sees that branch taken, it throws its optimised code away when the next burst comes.
    let is_reminder = enrolled.is_ok_and(u32::is_power_of_two);
    encode(enrolled, attention(handle) | flag(is_reminder, NEEDS_ATTENTION))
}

/// The same, with the options that have been drafted since the last call.
#[wasm_bindgen]
pub fn enroll_draft(handle: Handle, lane: LaneId) -> i32 {
    encode(queue(handle).enroll_with(lane, engine(handle).draft.take()), NEEDS_ATTENTION)
}

#[wasm_bindgen]
pub fn cancel(handle: Handle, id: TaskId) -> bool {
    engine(handle).driver.cancel(id)
}

#[wasm_bindgen]
pub fn abandon(handle: Handle, id: TaskId, now: Millis) -> bool {
    timed_queue(handle).abandon(id, now)
}

/// The id of the next attempt, or `NONE`.
#[wasm_bindgen]
pub fn retry(handle: Handle, id: TaskId) -> i32 {
    queue(handle).retry(id).map_or(NONE, TaskId::cast_signed)
}

#[wasm_bindgen]
pub fn back_off(handle: Handle, id: TaskId, wait: Option<Millis>, now: Millis) -> Millis {
    queue(handle).back_off(id, now, wait)
}

#[wasm_bindgen]
pub fn restart_timeout(handle: Handle, id: TaskId, at: Millis) {
    timed_queue(handle).restart_timeout(id, at);
}

#[wasm_bindgen]
pub fn put_back(handle: Handle, id: TaskId) {
    queue(handle).put_back(id);
}

#[wasm_bindgen]
pub fn finish(handle: Handle, id: TaskId) {
    queue(handle).finish(id);
}

/// `NONE`, or some task of the lane, shifted past `FINISHED`: unless it has started, it is finished
/// in the same crossing.
#[wasm_bindgen]
pub fn take_any(handle: Handle, lane: LaneId) -> i32 {
    let mut queue = queue(handle);
    let Some(id) = queue.any_in(lane) else { return NONE };
    let is_waiting = !queue.has_started(id);
    if is_waiting {
        queue.finish(id);
    }
    (id << 1 | flag(is_waiting, FINISHED)).cast_signed()
}

#[wasm_bindgen]
pub fn set_lane(handle: Handle, id: TaskId, lane: LaneId) {
    queue(handle).set_lane(id, lane);
}

#[wasm_bindgen]
pub fn set_rank(handle: Handle, id: TaskId, rank: f64) {
    queue(handle).set_rank(id, rank);
}

/// Returns false if the task would be too heavy.
#[wasm_bindgen]
pub fn set_weight(handle: Handle, id: TaskId, weight: f64) -> bool {
    queue(handle).set_weight(id, weight).is_ok()
}

#[wasm_bindgen]
pub fn set_linked(handle: Handle, parent: TaskId, child: TaskId, is_linked: bool) {
    let mut queue = queue(handle);
    if is_linked { queue.link(parent, child) } else { queue.unlink(parent, child) }
}

#[wasm_bindgen]
pub fn set_held(handle: Handle, id: TaskId, held: bool) {
    queue(handle).set_held(id, held);
}

/// A gate may have business of its own with the host, as leases have.
#[inline(always)]
fn attention(handle: Handle) -> u32 {
    let Needs { arming, microtask, is_empty } = engine(handle).driver.needs();
    flag(arming || microtask || is_empty || queue(handle).has_gates(), NEEDS_ATTENTION)
}

#[inline(always)]
fn encode(enrolled: Result<TaskId, EnrollError>, attention: u32) -> i32 {
    enrolled.map_or_else(|error| -(error as i32), |id| (id << 1 | attention).cast_signed())
}
