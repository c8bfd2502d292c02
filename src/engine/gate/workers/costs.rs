//! How long the calls of each handler take.

use alloc::vec;
use alloc::vec::Vec;

use crate::engine::{Millis, larger};

/// A worker hands back all that waits behind a call which has lasted this long.
pub const SLOW_CALL: Millis = 20.0;

/// A time in whole microseconds, whose sums are exact.
pub type Cost = u32;

/// That of a call which may well be slow, so that nothing is sent to wait behind it.
pub const LONG: Cost = 1_000_000;

/// A coarse clock reads 0 for this much work, so a few calls prove little.
const UNSEEN: Millis = 1.0;

/// About how much of a handler's past counts.
const REMEMBERED_TIME: Millis = 50.0;
const REMEMBERED_CALLS: f64 = 4096.0;

pub fn cost_of(time: Millis) -> Cost {
    (time * 1000.0) as Cost
}

#[derive(Clone, Default)]
struct Record {
    calls: f32,
    time: f32,
}

pub struct Costs(Vec<Record>);

impl Default for Costs {
    fn default() -> Self {
        Self(vec![Record::default(); usize::from(u8::MAX) + 1])
    }
}

impl Costs {
    /// [`LONG`] for a handler that has not been timed.
    pub fn expected(&self, handler: u8) -> Cost {
        let Record { calls, time } = self.0[usize::from(handler)];
        let mean = (f64::from(time) + UNSEEN) / f64::from(calls);
        if mean < 0.8 * SLOW_CALL { cost_of(mean) } else { LONG }
    }

    /// `handler` was among `calls` that together took `elapsed`.
    pub fn learn(&mut self, handler: u8, calls: u32, elapsed: Millis) {
        let record = &mut self.0[usize::from(handler)];
        let calls = f64::from(record.calls) + f64::from(calls);
        let time = f64::from(record.time) + elapsed;
        let excess = larger(1.0, larger(time / REMEMBERED_TIME, calls / REMEMBERED_CALLS));
        *record = Record { calls: (calls / excess) as f32, time: (time / excess) as f32 };
    }
}

/// The handlers that have run since a worker last reported, a bit each.
#[derive(Clone, Copy, Default)]
pub struct HandlerSet([u64; 4]);

impl HandlerSet {
    pub fn insert(&mut self, handler: u8) {
        self.0[usize::from(handler / 64)] |= 1 << (handler % 64);
    }
}

impl Iterator for HandlerSet {
    type Item = u8;

    fn next(&mut self) -> Option<u8> {
        let (word, index) = self.0.iter_mut().zip(0..).find(|(word, _)| **word != 0)?;
        let bit = word.trailing_zeros() as u8;
        *word &= *word - 1;
        Some(index * 64 + bit)
    }
}
