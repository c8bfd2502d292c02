//! The window that a `map` moves over its source.

use alloc::collections::VecDeque;

use slab::Slab;

/// Says when to pull another item, and which result to hand on next.
///
/// An item takes a numbered seat from when it is pulled until it is handed on.
pub struct Window {
    /// Whether the item in each seat has settled.
    seats: Slab<bool>,
    /// Seats in the order that they will be handed on.
    exits: VecDeque<u32>,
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
            seats: Slab::new(),
            exits: VecDeque::new(),
            ordered,
            capacity,
            unstarted: 0,
            lookahead: if eager { capacity } else { 1 },
        }
    }

    /// Whether to pull another item.
    pub fn has_room(&self) -> bool {
        self.unstarted < self.lookahead && self.seats.len() < self.capacity
    }

    /// Whether every item has been handed on.
    pub fn is_empty(&self) -> bool {
        self.seats.is_empty()
    }

    /// Seats an item that was just pulled.
    pub fn seat(&mut self) -> u32 {
        let seat = self.seats.insert(false) as u32;
        self.unstarted += 1;
        if self.ordered {
            self.exits.push_back(seat);
        }
        seat
    }

    /// An item has stopped waiting for its first attempt.
    pub fn start(&mut self) {
        self.unstarted -= 1;
    }

    /// The item in `seat` has its outcome.
    pub fn settle(&mut self, seat: u32) {
        self.seats[seat as usize] = true;
        if !self.ordered {
            self.exits.push_back(seat);
        }
    }

    /// Frees the seat of an item whose outcome was handed on as it settled, in an unordered window.
    pub fn pass(&mut self, seat: u32) {
        self.seats.try_remove(seat as usize);
    }

    /// The seat whose outcome is next to be handed on, if it has one yet.
    #[inline(always)]
    pub fn next_exit(&self) -> Option<u32> {
        self.exits.front().copied().filter(|&seat| self.seats[seat as usize])
    }

    /// Frees the seat that is the [`next_exit`](Self::next_exit).
    pub fn take(&mut self) -> Option<u32> {
        let seat = self.next_exit()?;
        self.exits.pop_front();
        self.seats.try_remove(seat as usize);
        Some(seat)
    }
}
