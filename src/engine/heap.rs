//! A binary min-heap of tasks that can also remove or re-key any of them.
//!
//! `std`'s `BinaryHeap` cannot, and tombstones would keep cancelled work in memory.

use alloc::vec::Vec;

use super::grow_to;
use super::task::{LaneId, TaskId, Tasks};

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
    /// The place of a task in line.
    pub fn ranked(tasks: &Tasks, id: TaskId) -> Self {
        Self { lane: tasks[id].lane, key: tasks.terms(id).rank, order: tasks[id].order(), id }
    }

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
pub struct Positions(Vec<u32>);

impl Positions {
    pub fn get(&self, id: TaskId) -> Option<usize> {
        let position = *self.0.get(id as usize)?;
        (position != ABSENT).then_some(position as usize)
    }
}

/// A change costs O(log n). Once a good part of the heap has changed since it was last read, it
/// stops sifting and is rebuilt at the next read, so changing all of it costs O(n).
#[derive(Clone, Default)]
pub struct Heap {
    entries: Vec<Entry>,
    changes_since_read: usize,
    disordered: bool,
}

impl Heap {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The task that is cheapest to remove.
    pub fn any(&self) -> Option<TaskId> {
        self.entries.last().map(|entry| entry.id)
    }

    #[inline(always)]
    pub fn peek(&mut self, positions: &mut Positions) -> Option<Entry> {
        if self.disordered {
            self.rebuild(positions);
        }
        self.changes_since_read = 0;
        self.entries.first().copied()
    }

    pub fn push(&mut self, positions: &mut Positions, entry: Entry) {
        let position = self.entries.len();
        *grow_to(&mut positions.0, entry.id, ABSENT) = position as u32;
        self.entries.push(entry);
        self.restore(positions, position);
    }

    pub fn remove(&mut self, positions: &mut Positions, position: usize) {
        self.swap(positions, position, self.entries.len() - 1);
        if let Some(removed) = self.entries.pop() {
            positions.0[removed.id as usize] = ABSENT;
        }
        if position < self.entries.len() {
            self.restore(positions, position);
        }
    }

    #[inline(always)]
    pub fn set_key(&mut self, positions: &mut Positions, position: usize, key: f64) {
        self.entries[position].key = key;
        if !self.disordered {
            self.restore(positions, position);
        }
    }

    fn restore(&mut self, positions: &mut Positions, mut position: usize) {
        self.changes_since_read += 1;
        // A rebuild is paid for by the n/32 changes before it. Tiny heaps are not worth one.
        self.disordered |= self.changes_since_read > 16 + self.entries.len() / 32;
        if self.disordered {
            return;
        }
        while position > 0 && self.entries[position].precedes(&self.entries[(position - 1) / 2]) {
            self.swap(positions, position, (position - 1) / 2);
            position = (position - 1) / 2;
        }
        self.sift_down(positions, position);
    }

    fn rebuild(&mut self, positions: &mut Positions) {
        self.disordered = false;
        for position in (0..self.entries.len() / 2).rev() {
            self.sift_down(positions, position);
        }
    }

    fn sift_down(&mut self, positions: &mut Positions, mut hole: usize) {
        let entries = &mut self.entries[..];
        let (start, sinking) = (hole, entries[hole]);
        loop {
            let mut child = 2 * hole + 1;
            if child + 1 < entries.len() {
                child += usize::from(entries[child + 1].precedes(&entries[child]));
            }
            if child >= entries.len() || !entries[child].precedes(&sinking) {
                break;
            }
            entries[hole] = entries[child];
            positions.0[entries[hole].id as usize] = hole as u32;
            hole = child;
        }
        if hole != start {
            entries[hole] = sinking;
            positions.0[sinking.id as usize] = hole as u32;
        }
    }

    fn swap(&mut self, positions: &mut Positions, a: usize, b: usize) {
        self.entries.swap(a, b);
        positions.0[self.entries[a].id as usize] = a as u32;
        positions.0[self.entries[b].id as usize] = b as u32;
    }
}
