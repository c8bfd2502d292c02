//! Where a task is kept, which follows from its state.
//!
//! | state | kept in |
//! | --- | --- |
//! | waiting, or yielded within a budget | its lane's line |
//! | parked | aside in its lane, and in its group's heap |
//! | yielded outside a budget | aside, and in the queue's heap of those |
//! | held, sleeping, running | aside |
//! | lingering | nowhere |
//!
//! So a task is changed by taking it out, changing it, and putting it in again.

use super::Queue;
use crate::engine::TaskId;
use crate::engine::heap::{Entry, Heap, Positions};
use crate::engine::task::State;

impl Queue {
    pub(super) fn put_in(&mut self, id: TaskId, state: State) {
        self.stalled = false;
        let state = match state {
            State::Waiting | State::Held if self.tasks.terms(id).held => State::Held,
            State::Held => State::Waiting,
            _ => state,
        };
        let in_line = self.is_in_line(state);
        let node = &mut self.tasks[id];
        node.state = state;
        let lane = &mut self.lanes[usize::from(node.lane)];
        match state {
            State::Lingering => return,
            State::Running | State::Yielded => lane.running += 1,
            _ => lane.waiting += 1,
        }
        if in_line {
            self.in_line += 1;
            return lane.join(&mut self.tasks, &mut self.positions, id);
        }
        lane.aside.push_back(&mut self.tasks, id);
        if matches!(state, State::Parked | State::Yielded) {
            let entry = Entry::ranked(&self.tasks, id);
            self.with_side_heap(id, |heap, positions| heap.push(positions, entry));
        }
    }

    /// Returns the state that the task had.
    pub(super) fn take_out(&mut self, id: TaskId) -> State {
        self.stalled = false;
        let node = self.tasks[id];
        let in_line = self.is_in_line(node.state);
        let lane = &mut self.lanes[usize::from(node.lane)];
        match node.state {
            State::Lingering => return node.state,
            State::Running | State::Yielded => lane.running -= 1,
            _ => lane.waiting -= 1,
        }
        if in_line {
            self.in_line -= 1;
            lane.leave(&mut self.tasks, &mut self.positions, id);
        } else {
            lane.aside.remove(&mut self.tasks, id);
            if let Some(position) = self.positions.get(id) {
                self.with_side_heap(id, |heap, positions| heap.remove(positions, position));
            }
        }
        node.state
    }

    pub(super) fn shift(&mut self, id: TaskId, state: State) {
        self.take_out(id);
        self.put_in(id, state);
    }

    /// Brings the first parked task of a group back into line.
    ///
    /// This follows every change to a group that could let a parked task start, or could put it
    /// ahead of the members in line. A task invited in vain is parked again.
    pub(super) fn invite(&mut self, group: u32) {
        self.stalled = false;
        if self.groups.has_room(group)
            && let Some(first) = self.groups.get(group).parked.peek(&mut self.positions)
        {
            self.shift(first.id, State::Waiting);
        }
    }

    #[inline(always)]
    pub(super) fn invite_group_of(&mut self, id: TaskId) {
        if let Some(group) = self.tasks.terms(id).group {
            self.invite(group);
        }
    }

    pub(super) fn is_in_line(&self, state: State) -> bool {
        state == State::Waiting || (state == State::Yielded && self.budget.is_some())
    }

    fn with_side_heap(&mut self, id: TaskId, change: impl FnOnce(&mut Heap, &mut Positions)) {
        let heap = match (self.tasks[id].state, self.tasks.terms(id).group) {
            (State::Parked, Some(group)) => &mut self.groups.get(group).parked,
            _ => &mut self.yielded,
        };
        change(heap, &mut self.positions);
    }
}
