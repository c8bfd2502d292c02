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
//! So a task is changed by taking it out, changing it, and putting it in again. The moves
//! that every task makes have shortcuts, which leave out the steps that would cancel out.

use core::mem;

use super::Queue;
use crate::engine::heap::{Entry, Heap, Positions};
use crate::engine::task::State;
use crate::engine::{LaneId, TaskId};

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
            lane.join(&mut self.tasks, &mut self.positions, id);
            return self.count_into_line(self.tasks[id].lane);
        }
        lane.put_aside(&mut self.tasks, id);
        if matches!(state, State::Parked | State::Yielded) {
            let entry = Entry::ranked(&self.tasks, id);
            self.with_side_heap(id, |heap, positions| heap.push(positions, entry));
        }
    }

    /// Returns the state that the task had.
    #[inline(always)]
    pub(super) fn take_out(&mut self, id: TaskId) -> State {
        self.stalled = false;
        let (state, lane) = (self.tasks[id].state, self.tasks[id].lane);
        let in_line = self.is_in_line(state);
        let lane = &mut self.lanes[usize::from(lane)];
        match state {
            State::Lingering => return state,
            State::Running | State::Yielded => lane.running -= 1,
            _ => lane.waiting -= 1,
        }
        if in_line {
            self.in_line -= 1;
        }
        match self.positions.get(id) {
            None => lane.unlist(&mut self.tasks, id),
            Some(position) if in_line => lane.ranked.remove(&mut self.positions, position),
            Some(position) => self.leave_side_heap(id, position),
        }
        state
    }

    /// `put_in` as waiting, for a task without terms that was enrolled after all the others.
    #[inline(always)]
    pub(super) fn put_in_last(&mut self, id: TaskId, lane: LaneId) {
        self.count_into_line(lane);
        let lane = &mut self.lanes[usize::from(lane)];
        lane.waiting += 1;
        lane.join_last(&mut self.tasks, id);
    }

    /// `shift` to running, for the head of a line.
    #[inline(always)]
    pub(super) fn shift_head_to_running(&mut self, id: TaskId, lane: usize) {
        let lane = &mut self.lanes[lane];
        lane.advance(&mut self.tasks, &mut self.positions, id);
        self.in_line -= 1;
        self.stalled = false;
        if mem::replace(&mut self.tasks[id].state, State::Running) == State::Waiting {
            lane.waiting -= 1;
            lane.running += 1;
        }
    }

    /// `shift` from running to yielded.
    #[inline(always)]
    pub(super) fn shift_to_yielded(&mut self, id: TaskId) {
        if self.budget.is_none() {
            return self.shift(id, State::Yielded);
        }
        self.tasks[id].state = State::Yielded;
        let lane = self.tasks[id].lane;
        self.lanes[usize::from(lane)].retreat(&mut self.tasks, &mut self.positions, id);
        self.count_into_line(lane);
    }

    /// `take_out`, for paths where its size matters more than its speed.
    #[inline(never)]
    pub(super) fn lift(&mut self, id: TaskId) -> State {
        self.take_out(id)
    }

    pub(super) fn shift(&mut self, id: TaskId, state: State) {
        self.lift(id);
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

    #[inline(always)]
    pub(super) fn is_in_line(&self, state: State) -> bool {
        state == State::Waiting || (state == State::Yielded && self.budget.is_some())
    }

    #[inline(always)]
    fn count_into_line(&mut self, lane: LaneId) {
        self.stalled = false;
        self.in_line += 1;
        self.top = self.top.min(lane.into());
    }

    #[cold]
    fn leave_side_heap(&mut self, id: TaskId, position: usize) {
        self.lanes[usize::from(self.tasks[id].lane)].unlist(&mut self.tasks, id);
        self.with_side_heap(id, |heap, positions| heap.remove(positions, position));
    }

    fn with_side_heap(&mut self, id: TaskId, change: impl FnOnce(&mut Heap, &mut Positions)) {
        let heap = match (self.tasks[id].state, self.tasks.terms(id).group) {
            (State::Parked, Some(group)) => &mut self.groups.get(group).parked,
            _ => &mut self.yielded,
        };
        change(heap, &mut self.positions);
    }
}
