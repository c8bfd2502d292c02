//! A queue: lanes of tasks, and the gates between them and a start.
//!
//! This file builds and reads one. `placement` knows where a task of each state is kept,
//! `lifecycle` moves tasks between states for the host, `dispatch` decides what happens next, and
//! `admission` asks the gates.

mod admission;
mod dispatch;
mod lifecycle;
mod limits;
mod placement;
mod workers;

use alloc::vec;
use alloc::vec::Vec;

use fastrand::Rng;

pub use dispatch::Demand;
pub use lifecycle::Refusal;

use super::gate::{Budget, Groups, Rates, Slots, Workers};
use super::heap::{Heap, Positions};
use super::lane::Lane;
use super::task::Tasks;
use super::timers::Timers;
use super::{LaneId, Millis, NEVER, TaskId};

/// The state machine behind every kind of queue.
pub struct Queue {
    tasks: Tasks,
    lanes: Vec<Lane>,
    /// How many tasks are in the lines of all lanes.
    in_line: u32,
    /// No lane above this one has a line.
    top: usize,
    /// Without a budget, a generator between steps holds a slot, so it waits here and not in line.
    yielded: Heap,
    positions: Positions,
    timers: Timers,
    enrolled: u64,
    rng: Rng,

    budget: Option<Budget>,
    slots: Slots,
    groups: Groups,
    rates: Rates,
    workers: Option<Workers>,
    /// How long abandoned work keeps its slot. `None` where there are no slots to keep.
    grace: Option<Millis>,

    paused: bool,
    /// Whether rates, leases or workers have been set up. Most polls need ask no gate.
    has_gates: bool,
    has_timeouts: bool,
    /// The last poll found nothing to do, and nothing has changed since.
    stalled: bool,
    /// When a stall ends by itself.
    stalled_until: Millis,
    /// Since when generators outside a budget have had the thread.
    stint_start: Millis,
    /// Until when they leave it to others.
    breath_until: Millis,
}

impl Queue {
    /// A queue whose tasks run in slices of a frame. `seed` feeds the jitter of retries.
    pub fn framed(lanes: LaneId, seed: u64) -> Self {
        let mut queue = Self::pooled(lanes, seed, NEVER);
        queue.grace = None;
        queue.budget = Some(Budget::new(lanes.into()));
        queue
    }

    /// A queue whose tasks start as soon as its limits allow. It has none at first.
    pub fn pooled(lanes: LaneId, seed: u64, grace: Millis) -> Self {
        Self {
            tasks: Tasks::default(),
            lanes: vec![Lane::default(); lanes.into()],
            in_line: 0,
            top: 0,
            yielded: Heap::default(),
            positions: Positions::default(),
            timers: Timers::default(),
            enrolled: 0,
            rng: Rng::with_seed(seed),
            budget: None,
            slots: Slots::UNLIMITED,
            groups: Groups::UNLIMITED,
            rates: Rates::default(),
            workers: None,
            grace: Some(grace),
            paused: false,
            has_gates: false,
            has_timeouts: false,
            stalled: false,
            stalled_until: NEVER,
            stint_start: NEVER,
            breath_until: -NEVER,
        }
    }

    /// The budget of a framed queue.
    pub fn budget(&mut self) -> Option<&mut Budget> {
        self.budget.as_mut()
    }

    /// Stops or restarts the starting of tasks and steps. Deadlines go on passing.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
        self.stalled = false;
    }

    /// Whether nothing waits, runs or lingers.
    pub fn is_empty(&self) -> bool {
        self.tasks.is_empty()
    }

    /// Gives back the memory that an empty queue keeps for its next burst of tasks.
    pub fn release_memory(&mut self) {
        if self.is_empty() {
            self.tasks = Tasks::default();
            self.lanes.fill(Lane::default());
            self.positions = Positions::default();
            self.timers = Timers::default();
        }
    }

    /// Whether any task needs only a turn.
    pub fn has_line(&self) -> bool {
        self.in_line > 0
    }

    /// How many tasks of the lane have not started.
    pub fn waiting(&self, lane: LaneId) -> u32 {
        self.lanes[usize::from(lane)].waiting
    }

    /// How many tasks of the lane have started, and are neither finished nor abandoned.
    pub fn running(&self, lane: LaneId) -> u32 {
        self.lanes[usize::from(lane)].running
    }

    /// Some waiting or running task of the lane. Abandon each in turn to terminate it.
    pub fn any_in(&self, lane: LaneId) -> Option<TaskId> {
        self.lanes[usize::from(lane)].any()
    }
}
