//! Where a task is kept, which follows from its state.
//!
//! | state | kept in |
//! | --- | --- |
//! | waiting, or yielded in line | its lane's line |
//! | parked | resting in its lane, and in a heap of its group |
//! | held, sleeping | resting |
//! | yielded outside the line | aside, and in the heap of those |
//! | running | aside |
//! | stopping | the list of those |
//!
//! So a task is changed by taking it out, changing it, and putting it in again. The moves
//! that every task makes have shortcuts, which leave out the steps that would cancel out.

use core::mem;

use super::tasks::{END, Node};
use super::{Backlog, State};
use crate::engine::heap::{Heap, Positions};
use crate::engine::{LaneId, TaskId};

impl Backlog {
    pub fn set_state(&mut self, id: TaskId, state: State) {
        self.take_out(id);
        self.put_in(id, state);
    }

    /// `set_state` to running, for the head of a line.
    #[inline(always)]
    pub fn run_head(&mut self, id: TaskId, lane: usize) {
        let lane = &mut self.lanes[lane];
        if mem::replace(&mut self.tasks[id].state, State::Running) == State::Waiting {
            lane.waiting -= 1;
            lane.running += 1;
        }
        lane.advance(&mut self.tasks, &mut self.positions, id);
        self.in_line -= 1;
    }

    /// `set_state` from running to yielded.
    pub fn suspend(&mut self, id: TaskId) {
        if !self.yields_in_line {
            return self.set_state(id, State::Yielded);
        }
        let node = &mut self.tasks[id];
        node.state = State::Yielded;
        let lane = node.lane;
        self.lanes[usize::from(lane)].retreat(&mut self.tasks, &mut self.positions, id);
        self.count_into_line(lane);
    }

    pub(super) fn put_in(&mut self, id: TaskId, state: State) {
        let state = match state {
            State::Waiting | State::Held if self.constraints(id).held => State::Held,
            State::Held => State::Waiting,
            _ => state,
        };
        let in_line = self.is_in_line(state);
        let node = &mut self.tasks[id];
        node.state = state;
        let lane_id = node.lane;
        let lane = &mut self.lanes[usize::from(lane_id)];
        match state {
            State::Stopping => return self.stopping.insert_before(&mut self.tasks, id, END),
            State::Running | State::Yielded => lane.running += 1,
            _ => lane.waiting += 1,
        }
        if in_line {
            lane.join(&mut self.tasks, &mut self.positions, id);
            return self.count_into_line(lane_id);
        }
        if state.has_started() {
            lane.put_aside(&mut self.tasks, id);
        } else {
            lane.resting.insert_before(&mut self.tasks, id, END);
        }
        if matches!(state, State::Parked | State::Yielded) {
            let entry = self.tasks.entry(id);
            let (heap, positions) = self.side_heap(id);
            heap.push(positions, entry);
        }
    }

    /// A parked task that has changed may now be ahead of its group, so it tries the gates again.
    pub(super) fn put_in_unparked(&mut self, id: TaskId, state: State) {
        self.put_in(id, if state == State::Parked { State::Waiting } else { state });
    }

    /// `put_in` as waiting, for a task without options that was enrolled after all the others.
    #[inline(always)]
    pub(super) fn put_in_last(&mut self, id: TaskId, lane: LaneId) {
        self.count_into_line(lane);
        let lane = &mut self.lanes[usize::from(lane)];
        lane.waiting += 1;
        lane.join_last(&mut self.tasks, id);
    }

    /// Returns the state that the task had.
    #[inline(never)]
    pub(super) fn take_out(&mut self, id: TaskId) -> State {
        self.take_out_inline(id)
    }

    #[inline(always)]
    pub(super) fn take_out_inline(&mut self, id: TaskId) -> State {
        let Node { state, lane, .. } = self.tasks[id];
        let in_line = self.is_in_line(state);
        let lane = &mut self.lanes[usize::from(lane)];
        match state {
            State::Running | State::Yielded => lane.running -= 1,
            State::Waiting => lane.waiting -= 1,
            _ => return self.take_out_of_rest(id),
        }
        self.in_line -= u32::from(in_line);
        match self.positions.get(id) {
            Some(position) if in_line => lane.ranked.remove(&mut self.positions, position),
            position => {
                lane.unlist(&mut self.tasks, id);
                if let Some(position) = position {
                    let (heap, positions) = self.side_heap(id);
                    heap.remove(positions, position);
                }
            }
        }
        state
    }

    /// For a task that is neither in line nor aside.
    #[inline(never)]
    fn take_out_of_rest(&mut self, id: TaskId) -> State {
        let Node { state, lane, .. } = self.tasks[id];
        if let Some(position) = self.positions.get(id) {
            let (heap, positions) = self.side_heap(id);
            heap.remove(positions, position);
        }
        let lane = &mut self.lanes[usize::from(lane)];
        lane.waiting -= u32::from(state != State::Stopping);
        let list = if state == State::Stopping { &mut self.stopping } else { &mut lane.resting };
        list.remove(&mut self.tasks, id);
        state
    }

    #[inline(always)]
    pub(super) fn is_in_line(&self, state: State) -> bool {
        state == State::Waiting || (state == State::Yielded && self.yields_in_line)
    }

    #[inline(always)]
    fn count_into_line(&mut self, lane: LaneId) {
        self.in_line += 1;
        self.top = self.top.min(lane.into());
    }

    #[cold]
    fn side_heap(&mut self, id: TaskId) -> (&mut Heap, &mut Positions) {
        let heap = match (self.state(id), self.constraints(id).group) {
            (State::Parked, Some(group)) => {
                let (parked, lane) =
                    (&mut self.groups[group].parked, usize::from(self.tasks[id].lane));
                parked.resize_with(parked.len().max(lane + 1), Heap::default);
                &mut parked[lane]
            }
            _ => &mut self.yielded,
        };
        (heap, &mut self.positions)
    }
}
