//! The pace and the gates of an engine. Counts cross as floats, so `Infinity` can mean no limit.

use wasm_bindgen::prelude::*;

use super::engine::{Handle, THREAD, engine, queue};
use framelane::engine::gate::leases::Leases;
use framelane::engine::gate::rates::{Rate, Rates};
use framelane::engine::gate::weight::Weight;
use framelane::engine::{LaneId, Limit, Millis, Urgency};

#[wasm_bindgen]
pub fn set_paused(handle: Handle, paused: bool) {
    queue(handle).set_paused(paused);
}

/// No `limit` means what the frame has to spare.
#[wasm_bindgen]
pub fn set_budget(handle: Handle, limit: Option<Millis>, max_wait: Millis, hidden_pauses: bool) {
    engine(handle).driver.set_pauses_when_hidden(hidden_pauses);
    if let Some(budget) = queue(handle).budget() {
        budget.limit = limit.map_or(Limit::Auto, Limit::Fixed);
        budget.max_wait = max_wait;
    }
}

#[wasm_bindgen]
pub fn set_urgency(handle: Handle, lane: LaneId, urgency: Urgency) {
    if let Some(budget) = queue(handle).budget() {
        budget.set_urgency(lane, urgency);
    }
}

#[wasm_bindgen]
pub fn set_weight_limit(handle: Handle, limit: f64) {
    if let Some(budget) = queue(handle).budget() {
        budget.set_weight_limit(limit);
    }
}

#[wasm_bindgen]
pub fn set_concurrency(handle: Handle, limit: f64) {
    queue(handle).set_concurrency(limit as u32);
}

#[wasm_bindgen]
pub fn set_max_wait(handle: Handle, max_wait: Millis) {
    queue(handle).set_max_wait(max_wait);
}

#[wasm_bindgen]
pub fn set_max_waiting(handle: Handle, limit: f64) {
    queue(handle).set_max_waiting(limit as u32);
}

#[wasm_bindgen]
pub fn is_crowded(handle: Handle) -> bool {
    queue(handle).is_crowded()
}

#[wasm_bindgen]
pub fn set_max_weight(handle: Handle, limit: f64) {
    queue(handle).gate::<Weight>().limit = limit;
}

#[wasm_bindgen]
pub fn clear_rates(handle: Handle) {
    queue(handle).gate::<Rates>().rates.clear();
}

#[wasm_bindgen]
pub fn add_rate(handle: Handle, limit: f64, per: Millis, weighted: bool) {
    queue(handle).gate::<Rates>().rates.push(Rate { limit, per, weighted });
}

/// Makes every start wait for a lease. To be called before any task is enrolled.
#[wasm_bindgen]
pub fn share_slots(handle: Handle) {
    queue(handle).gate::<Leases>();
}

#[wasm_bindgen]
pub fn add_lease(handle: Handle) {
    queue(handle).gate::<Leases>().add();
}

#[wasm_bindgen]
pub fn deny_leases(handle: Handle) {
    queue(handle).gate::<Leases>().is_denied = true;
}

/// A frozen page would still be granted what it has asked for, and could not give it back.
#[wasm_bindgen]
pub fn leases_wanted(handle: Handle) -> u32 {
    if THREAD.is_frozen() { 0 } else { queue(handle).leases_wanted() }
}

#[wasm_bindgen]
pub fn take_spent_leases(handle: Handle) -> u32 {
    queue(handle).take_spent_leases()
}
