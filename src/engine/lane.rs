//! The tasks of one priority.

use super::heap::{Entry, Heap, Positions};
use super::list::List;
use super::task::{TaskId, Tasks};

/// A line in order of rank and then enrolment, and the tasks that are out of it.
///
/// Tasks without a rank nearly always join at one end, so they stay on a list and cost O(1). The
/// rest go in a heap, and the head of the line is the earlier of the two heads.
#[derive(Clone, Default)]
pub struct Lane {
    /// Rank 0 only, in ascending order.
    plain: List,
    pub ranked: Heap,
    /// Out of line, but still to be found when the priority is terminated.
    pub aside: List,
    /// How many tasks have not started, in line or not.
    pub waiting: u32,
    /// How many have started, and have neither finished nor been given up.
    pub running: u32,
}

impl Lane {
    pub fn has_line(&self) -> bool {
        self.plain.front().is_some() || !self.ranked.is_empty()
    }

    /// Whose turn it is.
    pub fn head(&mut self, tasks: &Tasks, positions: &mut Positions) -> Option<TaskId> {
        match (self.plain.front(), self.ranked.peek(positions)) {
            (Some(plain), Some(ranked)) if Entry::ranked(tasks, plain).precedes(&ranked) => {
                Some(plain)
            }
            (_, Some(ranked)) => Some(ranked.id),
            (plain, None) => plain,
        }
    }

    /// Some task of this lane that is cheap to remove.
    pub fn any(&self) -> Option<TaskId> {
        self.plain.front().or_else(|| self.ranked.any()).or_else(|| self.aside.front())
    }

    pub fn join(&mut self, tasks: &mut Tasks, positions: &mut Positions, id: TaskId) {
        if tasks.terms(id).rank == 0.0 {
            let order = tasks[id].order();
            if self.plain.back().is_none_or(|last| tasks[last].order() < order) {
                return self.plain.push_back(tasks, id);
            }
            if self.plain.front().is_some_and(|first| order < tasks[first].order()) {
                return self.plain.push_front(tasks, id);
            }
        }
        self.ranked.push(positions, Entry::ranked(tasks, id));
    }

    pub fn leave(&mut self, tasks: &mut Tasks, positions: &mut Positions, id: TaskId) {
        match positions.get(id) {
            Some(position) => self.ranked.remove(positions, position),
            None => self.plain.remove(tasks, id),
        }
    }
}
