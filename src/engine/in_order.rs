//! Reading heaps in order without changing them, at a cost that depends only on how much is read.

use alloc::collections::BinaryHeap;
use core::cmp::Ordering;

use super::TaskId;
use super::heap::{Entry, Heap, Positions};

/// The tasks of several heaps, as one sequence.
#[derive(Default)]
pub struct InOrder<'a>(BinaryHeap<Candidate<'a>>);

impl<'a> InOrder<'a> {
    /// It does any sorting that the heap has put off.
    #[inline(never)]
    pub fn add(&mut self, heap: &'a mut Heap, positions: &mut Positions) {
        if heap.peek(positions).is_some() {
            self.push(heap, 0);
        }
    }

    /// The next task, unless `rival` goes before it.
    #[inline(never)]
    pub fn next_before(&mut self, rival: Option<Entry>) -> Option<TaskId> {
        let &Candidate { heap, position } = self.0.peek()?;
        let entry = heap.at(position);
        if rival.is_some_and(|rival| rival.precedes(&entry)) {
            return None;
        }
        self.0.pop();
        heap.children(position).for_each(|child| self.push(heap, child));
        Some(entry.id)
    }

    #[inline(never)]
    fn push(&mut self, heap: &'a Heap, position: u32) {
        self.0.push(Candidate { heap, position });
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
