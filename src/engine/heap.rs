//! A min-heap of tasks that can also remove or re-key any of them.
//!
//! `std`'s `BinaryHeap` cannot, and tombstones would keep cancelled work in memory.

use core::ops::Range;

use super::table::Table;
use super::{LaneId, TaskId};

/// With this many children to a parent, a rebuild takes little more than one comparison a task.
/// Those of position `p` start at `p * ARITY`, so they share a page. The root has one fewer.
const ARITY: u32 = 8;

const ABSENT: u32 = u32::MAX;

/// A task with its sort key: `lane`, then `key`, then `order`.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub lane: LaneId,
    pub key: f64,
    pub order: u64,
    pub id: TaskId,
}

impl Entry {
    #[inline(always)]
    pub fn precedes(&self, other: &Self) -> bool {
        if self.lane == other.lane && self.key != other.key {
            self.key < other.key
        } else {
            (self.lane, self.order) < (other.lane, other.order)
        }
    }
}

/// Where each task is in its heap. Heaps that never hold the same task can share one table.
#[derive(Default)]
pub struct Positions(Table<u32>);

impl Positions {
    #[inline(always)]
    pub fn get(&self, id: TaskId) -> Option<u32> {
        self.0.get(id).copied().filter(|&position| position != ABSENT)
    }
}

/// A change costs O(log n). Once a good part of the heap has changed since it was last read, it
/// stops sifting and is rebuilt at the next read, so changing all of it costs O(n).
#[derive(Clone, Default)]
pub struct Heap {
    entries: Table<Entry>,
    len: u32,
    changes_since_read: u32,
    disordered: bool,
}

impl Heap {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn at(&self, position: u32) -> Entry {
        self.entries[position]
    }

    /// The positions whose entries that of `position` precedes, once the heap has been read.
    #[inline(always)]
    pub fn children(&self, position: u32) -> Range<u32> {
        (position * ARITY).max(1)..self.len.min((position + 1) * ARITY)
    }

    /// The task that is cheapest to remove.
    pub fn any(&self) -> Option<TaskId> {
        Some(self.entries[self.len.checked_sub(1)?].id)
    }

    pub fn peek(&mut self, positions: &mut Positions) -> Option<&Entry> {
        if self.disordered {
            self.rebuild(positions);
        }
        self.changes_since_read = 0;
        self.entries.get(0).filter(|_| !self.is_empty())
    }

    pub fn pop(&mut self, positions: &mut Positions) -> Option<Entry> {
        let first = *self.peek(positions)?;
        self.remove(positions, 0);
        Some(first)
    }

    pub fn push(&mut self, positions: &mut Positions, entry: Entry) {
        *positions.0.get_or_fill(entry.id, &ABSENT) = self.len;
        *self.entries.get_or_fill(self.len, &entry) = entry;
        self.len += 1;
        self.restore(positions, self.len - 1);
    }

    pub fn remove(&mut self, positions: &mut Positions, position: u32) {
        positions.0[self.entries[position].id] = ABSENT;
        self.len -= 1;
        if position < self.len {
            self.place(positions, position, self.entries[self.len]);
            self.restore(positions, position);
        }
    }

    #[inline(always)]
    pub fn set_key(&mut self, positions: &mut Positions, position: u32, key: f64) {
        self.entries[position].key = key;
        if !self.disordered {
            self.restore(positions, position);
        }
    }

    pub fn rekey_all(&mut self, new_key: impl Fn(&Entry) -> f64) {
        for position in 0..self.len {
            let entry = &mut self.entries[position];
            entry.key = new_key(entry);
        }
        self.disordered = true;
    }

    fn restore(&mut self, positions: &mut Positions, position: u32) {
        self.changes_since_read = self.changes_since_read.saturating_add(1);
        // A rebuild is paid for by the n/32 changes before it. Tiny heaps are not worth one.
        self.disordered |= self.changes_since_read > 16 + self.len / 32;
        if self.disordered {
            return;
        }
        let (entry, mut hole) = (self.entries[position], position);
        while hole > 0 && entry.precedes(&self.entries[hole / ARITY]) {
            self.place(positions, hole, self.entries[hole / ARITY]);
            hole /= ARITY;
        }
        if hole == position {
            self.sift_down(positions, position);
        } else {
            self.place(positions, hole, entry);
        }
    }

    fn rebuild(&mut self, positions: &mut Positions) {
        self.disordered = false;
        for position in (0..self.len.div_ceil(ARITY)).rev() {
            self.sift_down(positions, position);
        }
    }

    fn sift_down(&mut self, positions: &mut Positions, position: u32) {
        let (sinking, mut hole) = (self.entries[position], position);
        loop {
            let Range { start: first, end } = self.children(hole);
            if first >= end {
                break;
            }
            let (mut least, mut next_hole) = (&sinking, hole);
            for (child, at) in self.entries.run(first, end - first).iter().zip(first..) {
                if child.precedes(least) {
                    (least, next_hole) = (child, at);
                }
            }
            if next_hole == hole {
                break;
            }
            self.place(positions, hole, *least);
            hole = next_hole;
        }
        if hole != position {
            self.place(positions, hole, sinking);
        }
    }

    fn place(&mut self, positions: &mut Positions, position: u32, entry: Entry) {
        self.entries[position] = entry;
        positions.0[entry.id] = position;
    }
}
