//! Where the queues of a page meet, whichever copy of the package or the crate they come from.

use js_sys::{Float64Array, Function, Map, Object, Reflect, Symbol, WeakMap};
use wasm_bindgen::prelude::*;

use super::global;
use crate::engine::page::{Ledger, MemberId};

/// The global under this symbol is a `WeakMap` from frame sources to records. A release that changes
/// the record takes the next version, and so shares with no earlier one.
const KEY: &str = "framelane.frames.v1";

#[wasm_bindgen]
extern "C" {
    /// The ledger of one frame source, and the callback of each queue that has a claim in it.
    #[derive(Clone, PartialEq)]
    pub type Record;

    #[wasm_bindgen(method, getter)]
    fn ledger(this: &Record) -> Float64Array;

    #[wasm_bindgen(method, setter)]
    fn set_ledger(this: &Record, numbers: &Float64Array);

    #[wasm_bindgen(method, getter)]
    fn callbacks(this: &Record) -> Map;

    #[wasm_bindgen(method, setter)]
    fn set_callbacks(this: &Record, callbacks: &Map);
}

/// The records of the page, by frame source.
pub struct Records(WeakMap);

impl Default for Records {
    fn default() -> Self {
        let (scope, key) = (global::scope(), Symbol::for_(KEY));
        let found = Reflect::get(&scope, &key).ok().filter(|found| !found.is_undefined());
        Self(found.map(JsCast::unchecked_into).unwrap_or_else(|| {
            let records = WeakMap::new();
            drop(Reflect::set(&scope, &key, &records));
            records
        }))
    }
}

impl Records {
    /// The record of a frame source, which is made on first use.
    pub fn of(&self, source: &Object) -> Record {
        let records = &self.0;
        if !records.has(source) {
            let record: Record = Object::new().unchecked_into();
            record.set_ledger(&Float64Array::new_with_length(0));
            record.set_callbacks(&Map::new());
            records.set(source, &record);
        }
        records.get(source).unchecked_into()
    }
}

impl Record {
    /// Nothing may call out between this and [`write`](Self::write).
    pub fn read(&self) -> Ledger {
        Ledger::from_numbers(&self.ledger().to_vec())
    }

    pub fn write(&self, ledger: Ledger) {
        let numbers = ledger.into_numbers();
        // In place where it can be: a new typed array is a good part of what a turn costs.
        if self.ledger().length() as usize != numbers.len() {
            self.set_ledger(&Float64Array::new_with_length(numbers.len() as u32));
        }
        self.ledger().copy_from(&numbers);
    }

    pub fn callback(&self, member: MemberId) -> Function {
        self.callbacks().get(&member.into()).unchecked_into()
    }

    /// It is held only while there is a claim, so that an idle queue can be collected.
    pub fn set_callback(&self, member: MemberId, callback: Option<&Function>) {
        match callback {
            Some(callback) => drop(self.callbacks().set(&member.into(), callback)),
            None => _ = self.callbacks().delete(&member.into()),
        }
    }
}
