//! What a group keeps besides its tasks: the callers of its jobs, and the keys that have failed.

use core::cell::RefMut;

use wasm_bindgen::prelude::*;

use super::engine::{Handle, engine};
use framelane::engine::{Callers, Failures, LaneId, Millis};
use framelane::web;

#[wasm_bindgen]
pub fn open_callers(handle: Handle) -> u32 {
    callers(handle).open()
}

#[wasm_bindgen]
pub fn close_callers(handle: Handle, job: u32) {
    callers(handle).close(job);
}

#[wasm_bindgen]
pub fn join_callers(handle: Handle, job: u32, lane: LaneId, rank: f64) -> u32 {
    callers(handle).join(job, lane, rank)
}

#[wasm_bindgen]
pub fn leave_callers(handle: Handle, caller: u32) {
    callers(handle).leave(caller);
}

#[wasm_bindgen]
pub fn most_urgent_caller(handle: Handle, job: u32) -> Option<u32> {
    callers(handle).most_urgent(job)
}

/// Takes the retry that has been drafted. To be called before any failure is noted.
#[wasm_bindgen]
pub fn use_draft_for_failures(handle: Handle) {
    let policy = engine(handle).draft.take().constraints.retry;
    engine(handle)
        .failures
        .replace(policy.map(|policy| Failures::new(*policy, web::random_seed())));
}

#[wasm_bindgen]
pub fn note_failure(handle: Handle, key: Option<u32>) -> u32 {
    failures(handle).note(key)
}

#[wasm_bindgen]
pub fn back_off_key(handle: Handle, key: u32, wait: Option<Millis>, now: Millis) {
    failures(handle).back_off(key, now, wait);
}

#[wasm_bindgen]
pub fn is_resting(handle: Handle, key: u32, now: Millis) -> bool {
    failures(handle).is_resting(key, now)
}

#[wasm_bindgen]
pub fn has_lapsed(handle: Handle, key: u32, now: Millis) -> bool {
    failures(handle).has_lapsed(key, now)
}

#[wasm_bindgen]
pub fn forget_failure(handle: Handle, key: u32) {
    failures(handle).forget(key);
}

fn callers<'call>(handle: Handle) -> RefMut<'call, Callers> {
    engine(handle).callers.borrow_mut()
}

fn failures<'call>(handle: Handle) -> RefMut<'call, Failures> {
    let failures = engine(handle).failures.borrow_mut();
    RefMut::map(failures, |failures| failures.as_mut().unwrap_or_else(|| unreachable!()))
}
