//! Numbered slots that are workers: which one gets a task, and when to start another.

mod batch;
mod watch;
mod worker;

use alloc::vec;
use alloc::vec::Vec;

use super::{Gate, Reason, Task, Wait};
use crate::engine::table::Table;
use crate::engine::{
    Constraints, GroupId, MAX_WORKERS, Millis, NEVER, Step, StepKind, TaskId, smaller,
};
use batch::{BatchSizes, HandlerSet, MESSAGE};
use watch::{INTERVAL, Watch};
use worker::{Status, Worker};

/// After this many rounds of failed starts in a row, the pool stops trying for a while.
const MAX_FAILED_ROUNDS: u32 = 3;
const COOL_DOWN: Millis = 30_000.0;

enum Choice {
    Send(u8),
    Spawn(u8),
    Wait(Wait),
}

/// The gate of a worker pool.
pub struct Workers {
    workers: Vec<Worker>,
    /// The worker that each started task was sent to.
    assigned: Table<u8>,
    batch_sizes: BatchSizes,
    /// How many have been begun since the last were sent.
    open_batches: u32,
    start_timeout: Millis,
    uses_affinity: bool,
    /// A start has failed. No other is tried for the tasks that are now in line.
    failing: bool,
    failed_rounds: u32,
    cooling_until: Millis,
}

impl Workers {
    /// Without a `size`, it follows from the number of `cores`.
    pub fn new(size: Option<u32>, cores: u32, start_timeout: Millis) -> Self {
        let size = size.unwrap_or(cores.saturating_sub(1)).clamp(1, MAX_WORKERS);
        Self {
            workers: vec![Worker::default(); size as usize],
            assigned: Table::default(),
            batch_sizes: BatchSizes::default(),
            open_batches: 0,
            start_timeout,
            uses_affinity: false,
            failing: false,
            failed_rounds: 0,
            cooling_until: -NEVER,
        }
    }

    pub(in crate::engine) fn worker_of(&self, id: TaskId) -> u8 {
        self.assigned[id]
    }

    pub(in crate::engine) fn ready(&mut self, number: u8) {
        self.workers[usize::from(number)].status = Status::Ready;
    }

    pub(in crate::engine) fn hear(&mut self, number: u8) {
        let worker = &mut self.workers[usize::from(number)];
        worker.mid_batch = true;
        worker.watch.hear();
    }

    pub(in crate::engine) fn check(&mut self, now: Millis) {
        self.workers.iter_mut().for_each(|worker| worker.watch.check(now));
    }

    pub(in crate::engine) fn end_batch(&mut self, number: u8, calls: u32, elapsed: Millis) {
        let worker = &mut self.workers[usize::from(number)];
        worker.mid_batch = false;
        for handler in worker.ran {
            self.batch_sizes.learn(handler, calls, elapsed);
        }
    }

    /// The worker has gone, and its tasks have been accounted for.
    pub(in crate::engine) fn lose(&mut self, number: u8, now: Millis, tasks_in_line: bool) {
        let worker = core::mem::take(&mut self.workers[usize::from(number)]);
        if worker.status != Status::Proven && !self.failing {
            self.failing = tasks_in_line;
            self.failed_rounds += 1;
            if self.failed_rounds >= MAX_FAILED_ROUNDS {
                self.cooling_until = now + COOL_DOWN;
            }
        }
    }

    fn size(&self) -> u32 {
        self.workers.len() as u32
    }

    fn choose(&self, task: Task, now: Millis) -> Choice {
        let constraints = task.constraints();
        let share = self.batch_sizes.share(constraints);
        let (first, candidates) = match constraints.group {
            Some(bound) => (bound as usize, &self.workers[bound as usize..][..1]),
            None => (0, &self.workers[..]),
        };
        let (mut free, mut absent) = (None, None);
        let (mut live, mut starting) = (0, 0);
        for (offset, worker) in candidates.iter().enumerate() {
            let number = (first + offset) as u8;
            if worker.can_add(share) {
                return Choice::Send(number);
            } else if worker.is_free() {
                free = free.or(Some(number));
            } else if worker.status == Status::Absent {
                absent = absent.or(Some(number));
            } else {
                live += 1;
                starting += u32::from(worker.status == Status::Starting);
            }
        }
        let is_needed = starting < task.backlog.in_line();
        match (free, absent) {
            (Some(number), _) => Choice::Send(number),
            (_, Some(number)) if is_needed && !self.failing && now >= self.cooling_until => {
                Choice::Spawn(number)
            }
            _ if live == 0 => Choice::Wait(Wait::Forever),
            _ if constraints.group.is_some() => Choice::Wait(Wait::Parked),
            _ => Choice::Wait(Wait::InLine(NEVER)),
        }
    }
}

impl Gate for Workers {
    fn reason(&self) -> Reason {
        Reason::Worker
    }

    fn ask(&self, task: Task, now: Millis) -> Result<(), Wait> {
        match self.choose(task, now) {
            Choice::Send(_) => Ok(()),
            Choice::Spawn(_) => Err(Wait::InLine(NEVER)),
            Choice::Wait(wait) => Err(wait),
        }
    }

    /// Puts the task into the message for its worker.
    fn charge(&mut self, task: Task, now: Millis) {
        let Choice::Send(number) = self.choose(task, now) else { return };
        *self.assigned.get_or_fill(task.id, &0) = number;
        // Busy workers get a part too: if this batch turns out slow, they must not be left idle.
        let sharers = self.size() - self.open_batches;
        let worker = &mut self.workers[usize::from(number)];
        if worker.load == 0 {
            let waiting: u32 = task.backlog.lanes().iter().map(|lane| lane.waiting).sum();
            (worker.room, worker.quota) = (MESSAGE, waiting.div_ceil(sharers.max(1)));
            worker.watch = Watch::new(now);
            worker.ran = HandlerSet::default();
            self.open_batches += u32::from(sharers > 0);
        }
        worker.load += 1;
        worker.quota -= 1;
        worker.room -= self.batch_sizes.share(task.constraints());
    }

    fn release(&mut self, task: Task, was_run: bool) -> Option<GroupId> {
        let number = self.worker_of(task.id);
        let worker = &mut self.workers[usize::from(number)];
        worker.load -= 1;
        if was_run {
            worker.status = Status::Proven;
            self.failed_rounds = 0;
            worker.ran.insert(task.constraints().handler);
        }
        Some(number.into())
    }

    /// The earliest time by which a worker must be ready, or is to be checked.
    fn next_deadline(&self) -> Millis {
        self.workers.iter().filter_map(Worker::deadline).fold(NEVER, smaller)
    }

    fn accepts(&mut self, task: &mut Constraints) -> bool {
        task.group = task.group.map(|affinity| affinity % self.size());
        self.uses_affinity |= task.group.is_some();
        // Its time counts from when it is sent, so it must not wait behind others there.
        task.alone |= task.timeout < NEVER;
        true
    }

    /// Starting a worker and watching a batch do. Giving one task to a free worker does not, but a
    /// task with an affinity may need a worker started although another is free.
    fn needs_time(&self, in_line: u32) -> bool {
        self.uses_affinity
            || in_line > u32::from(self.workers.iter().any(Worker::is_free))
            || self.next_deadline() < NEVER
    }

    /// Finds a worker that is late to start, or stuck.
    fn advance(&mut self, now: Millis) -> Option<Step> {
        self.workers.iter_mut().zip(0..).find_map(|(worker, number)| {
            if worker.status == Status::Starting && worker.start_deadline <= now {
                return Some(StepKind::StartTimedOut.of(number));
            }
            (worker.load > 1 && worker.watch.take_stall()).then(|| StepKind::Stalled.of(number))
        })
    }

    /// Starts a worker if that would help. Otherwise the messages are about to be sent.
    fn rest(&mut self, head: Option<Task>, in_line: u32, now: Millis) -> Option<Step> {
        if let Some(Choice::Spawn(number)) = head.map(|task| self.choose(task, now)) {
            let worker = &mut self.workers[usize::from(number)];
            (worker.status, worker.start_deadline) = (Status::Starting, now + self.start_timeout);
            return Some(StepKind::Spawn.of(number.into()));
        }
        self.workers.iter_mut().for_each(|worker| worker.quota = 0);
        self.open_batches = 0;
        self.failing &= in_line > 0;
        None
    }

    /// A worker is spared until the rest of its batch has been taken back.
    fn extra_grace(&self, task: Task) -> Option<Millis> {
        self.workers[usize::from(self.worker_of(task.id))].next_check().map(|_| INTERVAL)
    }

    fn postpone(&mut self, by: Millis) {
        self.workers.iter_mut().for_each(|worker| worker.start_deadline += by);
    }

    fn release_memory(&mut self) {
        self.assigned = Table::default();
    }
}
