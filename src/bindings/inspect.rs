//! Listing the tasks of an engine.

use alloc::vec::Vec;

use wasm_bindgen::prelude::*;

use super::NONE;
use super::engine::{Handle, queue};
use framelane::engine::Millis;

/// The fields of each report in turn. One that is missing is `NONE`.
#[wasm_bindgen]
pub fn inspect(handle: Handle, limit: f64, now: Millis) -> Vec<f64> {
    let mut fields = Vec::new();
    for report in queue(handle).inspect(limit as usize, now) {
        let reason = report.reason.map_or(NONE, |reason| reason as i32);
        let worker = report.worker.map_or(NONE, i32::from);
        let standing = report.standing as u8;
        fields.extend([
            report.id.into(),
            standing.into(),
            reason.into(),
            report.until,
            worker.into(),
        ]);
    }
    fields
}
