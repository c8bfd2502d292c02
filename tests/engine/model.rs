//! What a queue should do, worked out the slow and obvious way: one list, searched every time.

use framelane::engine::gate::rates::Rate;
use framelane::engine::{Constraints, LaneId, Millis, NEVER, Step, StepKind, TaskId};

use crate::support::step;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Sleeping,
    Waiting,
    Running,
    Yielded,
    Stopping,
}

#[derive(Clone, Debug)]
pub struct Task {
    pub id: TaskId,
    pub lane: LaneId,
    pub constraints: Constraints,
    pub continuation: bool,
    pub serial: u32,
    pub stage: Stage,
    pub retries: u32,
    /// The time, and a serial number that breaks ties.
    pub deadline: (Millis, u32),
}

impl Task {
    pub fn has_started(&self) -> bool {
        !matches!(self.stage, Stage::Sleeping | Stage::Waiting)
    }
}

#[derive(Default)]
pub struct Model {
    pub tasks: Vec<Task>,
    pub framed: bool,
    pub paused: bool,
    pub concurrency: Option<u32>,
    pub partition_concurrency: Option<u32>,
    pub rates: Vec<Rate>,
    /// The time and the weight of every start.
    starts: Vec<(Millis, f64)>,
    serial: u32,
}

impl Model {
    pub fn next_serial(&mut self) -> u32 {
        self.serial += 1;
        self.serial
    }

    pub fn task(&mut self, id: TaskId) -> &mut Task {
        self.tasks.iter_mut().find(|task| task.id == id).expect("no such task")
    }

    pub fn insert(&mut self, task: Task) {
        assert!(self.tasks.iter().all(|other| other.id != task.id), "{} is in use", task.id);
        self.tasks.push(task);
    }

    pub fn remove(&mut self, id: TaskId) {
        self.tasks.retain(|task| task.id != id);
    }

    pub fn enter(&mut self, id: TaskId, stage: Stage, until: Millis) {
        let deadline = (until, self.next_serial());
        let task = self.task(id);
        (task.stage, task.deadline) = (stage, deadline);
    }

    pub fn count(&self, test: impl Fn(&Task) -> bool) -> u32 {
        self.tasks.iter().filter(|task| test(task)).count() as u32
    }

    pub fn is_too_heavy(&self, weight: f64) -> bool {
        self.rates.iter().any(|rate| rate.weighted && weight > rate.limit)
    }

    pub fn poll(&mut self, now: Millis) -> Option<Step> {
        while let Some(due) = self.first_deadline().filter(|task| task.deadline.0 <= now) {
            let (id, stage) = (due.id, due.stage);
            self.task(id).deadline.0 = NEVER;
            match stage {
                Stage::Sleeping => self.task(id).stage = Stage::Waiting,
                Stage::Stopping => return Some(step(StepKind::GraceOver, id)),
                _ => return Some(step(StepKind::TimedOut, id)),
            }
        }
        if let Some(Task { id, stage, constraints, .. }) = self.head().cloned() {
            if stage == Stage::Yielded {
                return Some(self.resume(id));
            }
            if self.is_too_heavy(constraints.weight) {
                return Some(step(StepKind::Refused, id));
            }
            if self.opens_at(constraints.weight, now) == now {
                self.starts.retain(|start| start.0 > now - 1000.0);
                self.starts.push((now, constraints.weight));
                self.enter(id, Stage::Running, now + constraints.timeout);
                return Some(step(StepKind::Start, id));
            }
        }
        let id = self.first(|task| task.stage == Stage::Yielded)?.id;
        Some(self.resume(id))
    }

    /// When time alone next changes something, once there is no step.
    pub fn next_event(&self, now: Millis) -> Millis {
        let deadline = self.first_deadline().map_or(NEVER, |task| task.deadline.0);
        self.head()
            .map_or(deadline, |head| deadline.min(self.opens_at(head.constraints.weight, now)))
    }

    /// The task whose turn it is, rates aside.
    pub fn head(&self) -> Option<&Task> {
        if self.concurrency.is_some_and(|limit| self.count(Task::has_started) >= limit) {
            return None;
        }
        self.first(|task| match task.stage {
            Stage::Waiting => {
                !task.constraints.held && !self.is_partition_full(task.constraints.group)
            }
            Stage::Yielded => self.framed,
            _ => false,
        })
    }

    fn resume(&mut self, id: TaskId) -> Step {
        self.task(id).stage = Stage::Running;
        step(StepKind::Resume, id)
    }

    fn first(&self, test: impl Fn(&Task) -> bool) -> Option<&Task> {
        let place =
            |task: &Task| (task.lane, task.constraints.rank, !task.continuation, task.serial);
        let candidates = self.tasks.iter().filter(|task| !self.paused && test(task));
        candidates.min_by(|a, b| place(a).partial_cmp(&place(b)).unwrap())
    }

    fn first_deadline(&self) -> Option<&Task> {
        self.tasks.iter().min_by(|a, b| a.deadline.partial_cmp(&b.deadline).unwrap())
    }

    fn is_partition_full(&self, group: Option<u32>) -> bool {
        let under_way = || self.count(|task| task.constraints.group == group && task.has_started());
        group.is_some() && self.partition_concurrency.is_some_and(|limit| under_way() >= limit)
    }

    fn opens_at(&self, weight: f64, now: Millis) -> Millis {
        earliest_start(&self.rates, &self.starts, weight, now)
    }
}

/// The first time from `now` at which `weight` fits every rate, after these times and weights.
pub fn earliest_start(
    rates: &[Rate],
    starts: &[(Millis, f64)],
    weight: f64,
    now: Millis,
) -> Millis {
    let fits = |rate: &Rate, at: Millis| {
        let cost = |weight| if rate.weighted { weight } else { 1.0 };
        let in_window = starts.iter().filter(|start| start.0 + rate.per > at);
        in_window.map(|start| cost(start.1)).sum::<f64>() + cost(weight) <= rate.limit
    };
    let opens = |rate: &Rate| {
        let expiries = starts.iter().map(|start| start.0 + rate.per).filter(|&at| at > now);
        [now].into_iter().chain(expiries).find(|&at| fits(rate, at)).unwrap_or(NEVER)
    };
    rates.iter().map(opens).fold(now, f64::max)
}
