//! Drafting a task's options. Only those that were given cross, and `enroll_draft` takes them all.

use alloc::boxed::Box;

use wasm_bindgen::prelude::*;

use super::engine::{Handle, engine};
use framelane::engine::{Jitter, Millis, Retry};

/// The fields of `TaskOptions`. One that is true or false becomes true, whatever the value.
enum Field {
    Rank = 0,
    NotBefore = 1,
    Timeout = 2,
    Weight = 3,
    Group = 4,
    Handler = 5,
    Size = 6,
    Continuation = 7,
}

#[wasm_bindgen]
pub fn draft_field(handle: Handle, field: u8, value: f64) {
    let draft = &mut *engine(handle).draft.borrow_mut();
    let constraints = &mut draft.constraints;
    match field {
        _ if field == Field::Rank as u8 => constraints.rank = value,
        _ if field == Field::NotBefore as u8 => draft.not_before = Some(value),
        _ if field == Field::Timeout as u8 => constraints.timeout = value,
        _ if field == Field::Weight as u8 => constraints.weight = value,
        _ if field == Field::Group as u8 => constraints.group = Some(value as u32),
        _ if field == Field::Handler as u8 => constraints.handler = value as u8,
        _ if field == Field::Size as u8 => constraints.size = value as u16,
        _ if field == Field::Continuation as u8 => draft.continuation = true,
        _ => {}
    }
}

#[wasm_bindgen]
pub fn draft_retry(
    handle: Handle,
    attempts: f64,
    min_delay: Option<Millis>,
    max_delay: Option<Millis>,
    factor: Option<f64>,
    jitter: u8,
) {
    let jitter = [Jitter::Equal, Jitter::Decorrelated, Jitter::None]
        .into_iter()
        .find(|&kind| kind as u8 == jitter)
        .unwrap_or(Jitter::Full);
    let retry = Retry::new(attempts as u32, min_delay, max_delay, factor, jitter);
    engine(handle).draft.borrow_mut().constraints.retry = Some(Box::new(retry));
}
