//! Every unfinished task of a queue, and whose turn it is. It knows nothing of time or limits.

mod lane;
mod list;
mod listing;
mod placement;
mod tasks;

use alloc::vec;
use alloc::vec::Vec;

pub use lane::Lane;
pub use tasks::State;

use super::heap::{Entry, Heap, Positions};
use super::table::Table;
use super::{Constraints, GroupId, LaneId, MAX_TASKS, TaskId};
use list::List;
use tasks::{Node, Tasks};

/// Set in the order of every task but a continuation, which therefore goes first.
const ORDINARY: u64 = 1 << 47;

#[derive(Clone, Default)]
struct Group {
    /// Unfinished tasks, in any state.
    members: u32,
    /// Members that reached the head of the line while the group was full, for each lane.
    parked: Vec<Heap>,
}

pub struct Backlog {
    tasks: Tasks,
    lanes: Vec<Lane>,
    /// How many tasks are in the lines of all lanes.
    in_line: u32,
    /// No lane above this one has a line.
    top: usize,
    /// Whether a generator between steps waits in line. If not, it waits in `yielded`.
    yields_in_line: bool,
    yielded: Heap,
    stopping: List,
    groups: Table<Group>,
    positions: Positions,
    enrolled: u64,
}

impl Backlog {
    pub fn new(lanes: usize, yields_in_line: bool) -> Self {
        Self {
            tasks: Tasks::default(),
            lanes: vec![Lane::default(); lanes],
            in_line: 0,
            top: 0,
            yields_in_line,
            yielded: Heap::default(),
            stopping: List::EMPTY,
            groups: Table::default(),
            positions: Positions::default(),
            enrolled: 0,
        }
    }

    /// Gives back the tables of an empty backlog.
    pub fn release_memory(&mut self) {
        *self = Self::new(self.lanes.len(), self.yields_in_line);
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.tasks.len == 0
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.tasks.len >= MAX_TASKS
    }

    /// The most tasks that it has held at once. Every id is below this.
    pub fn peak(&self) -> u32 {
        self.tasks.peak
    }

    /// How many tasks need only a turn.
    #[inline(always)]
    pub fn in_line(&self) -> u32 {
        self.in_line
    }

    #[inline(always)]
    pub fn lanes(&self) -> &[Lane] {
        &self.lanes
    }

    #[inline(always)]
    pub fn state(&self, id: TaskId) -> State {
        self.tasks[id].state
    }

    /// False only for a task without constraints.
    #[inline(always)]
    pub fn may_have_constraints(&self, id: TaskId) -> bool {
        self.tasks.may_have_constraints(id)
    }

    pub fn constraints(&self, id: TaskId) -> &Constraints {
        self.tasks.constraints(id)
    }

    /// The place that a task has in line, or would have.
    pub fn entry(&self, id: TaskId) -> Entry {
        self.tasks.entry(id)
    }

    pub fn members(&self, group: GroupId) -> u32 {
        self.groups.get(group).map_or(0, |group| group.members)
    }

    /// Whether a generator waits for its next step outside the line.
    #[inline(always)]
    pub fn has_yielded(&self) -> bool {
        !self.yielded.is_empty()
    }

    /// No lane above this one has a line.
    #[inline(always)]
    pub fn highest_possible_lane(&self) -> usize {
        self.top
    }

    /// The highest lane with a line. There must be one.
    #[inline(always)]
    pub fn top_lane(&mut self) -> usize {
        while !self.lanes[self.top].has_line() {
            self.top += 1;
        }
        self.top
    }

    /// Whose turn it is, in a lane that has a line.
    #[inline(always)]
    pub fn head(&mut self, lane: usize) -> TaskId {
        self.lanes[lane].head(&self.tasks, &mut self.positions)
    }

    pub fn first_yielded(&mut self) -> Option<TaskId> {
        Some(self.yielded.peek(&mut self.positions)?.id)
    }

    pub fn first_parked(&mut self, group: GroupId) -> Option<TaskId> {
        let lane = self.groups.get(group)?.parked.iter().position(|heap| !heap.is_empty())?;
        self.first_parked_in(group, lane)
    }

    pub fn first_parked_in(&mut self, group: GroupId, lane: usize) -> Option<TaskId> {
        Some(self.groups.get_mut(group)?.parked.get_mut(lane)?.peek(&mut self.positions)?.id)
    }

    /// Every group that has had a member is below this.
    pub fn group_bound(&self) -> GroupId {
        self.groups.bound()
    }

    /// Adds a task without options to the end of its line.
    #[inline(always)]
    pub fn push(&mut self, lane: LaneId) -> TaskId {
        let order = self.next_order(ORDINARY);
        let id = self.tasks.insert(Node::new(lane, order, State::Waiting));
        self.put_in_last(id, lane);
        id
    }

    pub fn insert(
        &mut self,
        lane: LaneId,
        continuation: bool,
        constraints: Constraints,
        state: State,
    ) -> TaskId {
        let order = self.next_order(if continuation { 0 } else { ORDINARY });
        self.insert_node(Node::new(lane, order, state), constraints, state)
    }

    /// Adds a sleeping task that has the lane and the place in line of `other`.
    pub fn insert_like(&mut self, other: TaskId, constraints: Constraints) -> TaskId {
        self.insert_node(self.tasks[other], constraints, State::Sleeping)
    }

    /// Forgets a task, and returns the group that it has left.
    #[inline(always)]
    pub fn remove(&mut self, id: TaskId) -> Option<GroupId> {
        self.take_out_inline(id);
        self.tasks.remove(id);
        if self.may_have_constraints(id) { self.reset_constraints(id) } else { None }
    }

    /// Moves a task to another lane, where it stands by its rank and its time of enrolment.
    pub fn set_lane(&mut self, id: TaskId, lane: LaneId) {
        let state = self.take_out(id);
        self.tasks[id].lane = lane;
        self.put_in_unparked(id, state);
    }

    /// Changes a task's rank, and returns its group.
    #[inline(always)]
    pub fn set_rank(&mut self, id: TaskId, rank: f64) -> Option<GroupId> {
        let Node { state, lane, .. } = self.tasks[id];
        let constraints = self.tasks.constraints_mut(id);
        constraints.rank = rank;
        let group = constraints.group;
        match self.positions.get(id) {
            Some(position) if self.is_in_line(state) => {
                self.lanes[usize::from(lane)].ranked.set_key(&mut self.positions, position, rank);
            }
            _ => self.set_lane(id, lane),
        }
        group
    }

    pub fn set_held(&mut self, id: TaskId, held: bool) {
        let state = self.take_out(id);
        self.constraints_mut(id).held = held;
        self.put_in_unparked(id, state);
    }

    #[inline(never)]
    fn reset_constraints(&mut self, id: TaskId) -> Option<GroupId> {
        let group = core::mem::replace(self.constraints_mut(id), Constraints::NONE).group?;
        self.groups[group].members -= 1;
        Some(group)
    }

    /// Not for its rank, its group or whether it is held, on which its place depends.
    #[inline(never)]
    pub fn constraints_mut(&mut self, id: TaskId) -> &mut Constraints {
        self.tasks.constraints_mut(id)
    }

    #[inline(always)]
    fn next_order(&mut self, class: u64) -> u64 {
        self.enrolled = if self.is_empty() { 1 } else { self.enrolled + 1 };
        class | self.enrolled
    }

    fn insert_node(&mut self, node: Node, constraints: Constraints, state: State) -> TaskId {
        let id = self.tasks.insert(node);
        if let Some(group) = constraints.group {
            self.groups.get_or_fill(group, &Group::default()).members += 1;
        }
        *self.constraints_mut(id) = constraints;
        self.put_in(id, state);
        id
    }
}
