//! The window that a `map` moves over its source.

use alloc::collections::VecDeque;

use slab::Slab;

/// Says when to pull another item, and which result to hand on next.
///
/// An item has a key from when it is pulled until it is handed on.
pub struct Window {
    /// Whether each item has settled.
    items: Slab<bool>,
    /// Keys in the order that they will be handed on.
    output: VecDeque<u32>,
    ordered: bool,
    capacity: usize,
    unstarted: usize,
    lookahead: usize,
}

impl Window {
    /// Wide enough that an item hundreds of times slower than the rest idles no slot.
    const DEFAULT_CAPACITY: u32 = 1024;

    /// A window for a queue that runs `concurrency` tasks at once.
    ///
    /// Unless it is `eager`, it keeps just one item waiting, so that the source is read no sooner
    /// than needed. A queue that chooses among waiting items, or batches them, needs to see more.
    pub fn new(ordered: bool, buffer: Option<u32>, concurrency: Option<u32>, eager: bool) -> Self {
        let default = concurrency.unwrap_or(0).saturating_mul(16);
        let capacity = buffer.unwrap_or(default.max(Self::DEFAULT_CAPACITY)) as usize;
        Self {
            items: Slab::new(),
            output: VecDeque::new(),
            ordered,
            capacity,
            unstarted: 0,
            lookahead: if eager { capacity } else { 1 },
        }
    }

    /// Keeps no more than that many items waiting.
    pub fn limit_lookahead(&mut self, limit: u32) {
        self.lookahead = self.lookahead.min(limit as usize);
    }

    /// Whether to pull another item.
    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.unstarted < self.lookahead && self.items.len() < self.capacity
    }

    /// Whether every item has been handed on.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// Adds an item that was just pulled, and returns its key.
    #[inline(always)]
    pub fn insert(&mut self) -> u32 {
        let key = self.items.insert(false) as u32;
        self.unstarted += 1;
        if self.ordered {
            self.output.push_back(key);
        }
        key
    }

    /// An item has stopped waiting for its first attempt.
    #[inline(always)]
    pub fn start(&mut self) {
        self.unstarted -= 1;
    }

    /// The item has its outcome.
    pub fn settle(&mut self, key: u32) {
        self.items[key as usize] = true;
        if !self.ordered {
            self.output.push_back(key);
        }
    }

    /// Removes an item whose outcome was handed on as it settled, in an unordered window.
    #[inline(always)]
    pub fn remove(&mut self, key: u32) {
        self.items.try_remove(key as usize);
    }

    /// The item that is next to be handed on, if it has its outcome.
    #[inline(always)]
    pub fn peek(&self) -> Option<u32> {
        self.output.front().copied().filter(|&key| self.items[key as usize])
    }

    /// Removes the item that [`peek`](Self::peek) gives.
    pub fn take(&mut self) -> Option<u32> {
        let key = self.peek()?;
        self.output.pop_front();
        self.remove(key);
        Some(key)
    }
}
