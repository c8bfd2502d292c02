//! Reading heaps in order without changing them, at a cost that depends only on how much is read.

use alloc::collections::BinaryHeap;
use core::cmp::Ordering;

use super::heap::{Entry, Heap};

/// The entries of several heaps, as one sequence.
pub struct InOrder<'a>(BinaryHeap<Candidate<'a>>);

impl<'a> InOrder<'a> {
    /// Each heap must have been read since it last changed.
    pub fn of(heaps: impl IntoIterator<Item = &'a Heap>) -> Self {
        let mut candidates = BinaryHeap::new();
        for heap in heaps.into_iter().filter(|heap| !heap.is_empty()) {
            candidates.push(Candidate { heap, position: 0 });
        }
        Self(candidates)
    }
}

impl Iterator for InOrder<'_> {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        let Candidate { heap, position } = self.0.pop()?;
        for position in heap.children(position) {
            self.0.push(Candidate { heap, position });
        }
        Some(heap.at(position))
    }
}

/// An entry whose parent has been read. The one that goes first is the greatest.
struct Candidate<'a> {
    heap: &'a Heap,
    position: u32,
}

impl Ord for Candidate<'_> {
    #[inline(never)]
    fn cmp(&self, other: &Self) -> Ordering {
        let (own, other) = (self.heap.at(self.position), other.heap.at(other.position));
        own.precedes(&other).cmp(&other.precedes(&own))
    }
}

impl PartialOrd for Candidate<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Candidate<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Candidate<'_> {}
