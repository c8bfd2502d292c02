//! The calls that one worker has been sent, in the order that it will run them.

use alloc::collections::VecDeque;

use super::costs::{Cost, LONG};
use super::horizon::Horizon;
use crate::engine::TaskId;
use crate::engine::backlog::{Backlog, State};
use crate::engine::gate::Task;

/// More would only make the page work longer at a stretch.
const MAX_CALLS: usize = 1024;

/// However much they cost, a call may pass this many of its own priority.
const FEW: usize = 8;

#[derive(Clone, Copy)]
pub struct Sent {
    pub id: TaskId,
    pub cost: Cost,
    pub size: u16,
}

/// Where a call would go.
#[derive(Clone, Copy)]
pub struct Place {
    pub index: usize,
    /// What would run before it.
    pub wait: Cost,
}

#[derive(Clone, Default)]
pub struct Feed {
    calls: VecDeque<Sent>,
    cost: Cost,
    size: u32,
}

impl Feed {
    pub fn len(&self) -> usize {
        self.calls.len()
    }

    /// The one that may be under way.
    pub fn first(&self) -> Option<TaskId> {
        self.at(0)
    }

    pub fn at(&self, place: usize) -> Option<TaskId> {
        Some(self.calls.get(place)?.id)
    }

    /// A place behind the first call and ahead of the less urgent ones, if that is within `horizon`.
    pub fn place_for(&self, task: Task, horizon: &Horizon) -> Option<Place> {
        let first = self.calls.front().filter(|first| first.cost < LONG)?;
        let entry = task.backlog.entry(task.id);
        let (mut index, mut wait, mut outranks) = (self.len(), self.cost, false);
        while index > 1 {
            let other = task.backlog.entry(self.calls[index - 1].id);
            if !entry.precedes(&other) {
                break;
            }
            index -= 1;
            wait -= self.calls[index].cost;
            outranks = entry.lane < other.lane;
        }
        let passed = self.len() - index;
        let has_room = if passed == 0 {
            self.size + u32::from(task.constraints().size) <= horizon.size()
        } else {
            // Ever better ranks would otherwise pile the whole backlog up here.
            outranks || passed <= FEW || self.cost - wait < 2 * horizon.cost()
        };
        // The first may be about to end, so it counts for nothing.
        (has_room && index < MAX_CALLS && wait - first.cost < horizon.cost())
            .then_some(Place { index, wait })
    }

    /// Returns the call that it is to follow, unless it goes last.
    pub fn insert(&mut self, index: usize, call: Sent, backlog: &Backlog) -> Option<TaskId> {
        // The worker may have dropped one that is cancelled, and would take it to have started.
        let mut ahead = self.calls.range(..index).rev().map(|call| call.id);
        let follows = (index < self.len()).then(|| {
            ahead.find(|&id| backlog.state(id) != State::Stopping).unwrap_or(self.calls[0].id)
        });
        self.cost += call.cost;
        self.size += u32::from(call.size);
        self.calls.insert(index, call);
        follows
    }

    pub fn remove(&mut self, id: TaskId) {
        let index = self.calls.iter().position(|call| call.id == id);
        if let Some(call) = index.and_then(|index| self.calls.remove(index)) {
            self.cost -= call.cost;
            self.size -= u32::from(call.size);
        }
    }
}
