//! A worker pool under random work, cancels and losses, polled only when it asks to be.

use fastrand::Rng;
use framelane::engine::{Constraints, Millis, NEVER, Queue, StepKind, TaskId};

use crate::support::{IDLE, LANES, WorkerHost, for_seeds, worker_pool};

#[derive(Clone, PartialEq)]
enum Worker {
    Absent,
    Starting,
    Ready(Vec<TaskId>),
}

struct Simulation {
    queue: Queue,
    workers: Vec<Worker>,
    waiting: Vec<(TaskId, Constraints)>,
    sent: Vec<(TaskId, Constraints)>,
    /// Whether a worker has ever been lost. Until then no task may be refused.
    has_lost: bool,
    now: Millis,
    rng: Rng,
}

#[test]
fn every_task_reaches_a_worker_that_may_take_it_or_is_refused() {
    for_seeds(200, |mut rng| {
        let (size, lossy) = (rng.u32(1..5), rng.bool());
        let mut pool = Simulation {
            queue: worker_pool(size),
            workers: vec![Worker::Absent; size as usize],
            waiting: Vec::new(),
            sent: Vec::new(),
            has_lost: false,
            now: 0.0,
            rng,
        };
        for _ in 0..300 {
            pool.operate(lossy);
            if pool.rng.bool() {
                pool.serve();
            }
        }
        for _ in 0..=pool.waiting.len() + 3 {
            pool.now += 500.0;
            (0..pool.workers.len()).for_each(|number| pool.hear_from(number));
            pool.serve();
        }
        assert!(pool.queue.is_empty(), "{} tasks are stranded", pool.waiting.len());
        assert_eq!(pool.queue.demand(), IDLE);
    });
}

fn take(tasks: &mut Vec<(TaskId, Constraints)>, id: TaskId) -> (TaskId, Constraints) {
    tasks.remove(tasks.iter().position(|task| task.0 == id).expect("no such task"))
}

impl Simulation {
    fn operate(&mut self, lossy: bool) {
        let number = self.rng.usize(..self.workers.len());
        match self.rng.u8(0..20) {
            0..9 => {
                let constraints = Constraints {
                    rank: self.rng.u8(0..3).into(),
                    group: self.rng.bool().then(|| self.rng.u32(0..9)),
                    handler: self.rng.u8(0..2),
                    size: self.rng.choice([0, 0, 0, 900, 9000]).unwrap(),
                    ..Constraints::NONE
                };
                let id = self.queue.enroll_with(self.rng.u8(0..LANES), constraints.clone().into());
                self.waiting.push((id.unwrap(), constraints));
            }
            9..11 if !self.waiting.is_empty() => {
                let (id, _) = self.waiting.remove(self.rng.usize(..self.waiting.len()));
                self.queue.abandon(id, self.now);
            }
            11 if lossy && self.workers[number] != Worker::Absent => self.lose(number),
            12 if lossy => self.now += f64::from(self.rng.u32(0..5000)),
            _ => self.hear_from(number),
        }
    }

    /// The worker says that it is ready, or that its calls are done.
    fn hear_from(&mut self, number: usize) {
        match &mut self.workers[number] {
            Worker::Absent => {}
            Worker::Starting => {
                self.workers[number] = Worker::Ready(Vec::new());
                self.queue.ready(number as u8);
            }
            Worker::Ready(batch) => {
                let calls = batch.len() as u32;
                for id in batch.drain(..) {
                    self.queue.finish(take(&mut self.sent, id).0);
                }
                if calls > 0 {
                    let (number, now, elapsed) = (number as u8, self.now, 20.0 * self.rng.f64());
                    self.queue.tell_of_worker(number, |workers| {
                        workers.report(number, calls, elapsed, now, now)
                    });
                }
            }
        }
    }

    fn lose(&mut self, number: usize) {
        if let Worker::Ready(batch) = std::mem::replace(&mut self.workers[number], Worker::Absent) {
            for id in batch {
                self.queue.put_back(id);
                self.waiting.push(take(&mut self.sent, id));
            }
        }
        self.has_lost = true;
        self.queue.lose(number as u8, self.now);
    }

    fn serve(&mut self) {
        // A poll can put a worker under watch whose check is then due.
        for _ in 0..2 {
            let demand = self.queue.demand();
            if demand.at <= self.now {
                self.queue.check_workers(self.now);
            }
            if demand.turn || demand.at <= self.now {
                self.poll();
            }
        }
        let demand = self.queue.demand();
        assert!(!demand.turn && demand.at > self.now, "{demand:?} would spin");
        let is_starting = self.workers.contains(&Worker::Starting) && !self.queue.is_empty();
        assert!(!is_starting || demand.at < NEVER);
        for (number, worker) in self.workers.iter().enumerate() {
            let has_work =
                self.waiting.iter().any(|(_, constraints)| self.suits(constraints, number));
            assert!(!has_work || *worker != Worker::Ready(Vec::new()), "{number} is left idle");
        }
    }

    fn poll(&mut self) {
        let told = |pool: &Self| if pool.queue.needs_time() { pool.now } else { 0.0 };
        while let Some(step) = self.queue.poll(told(self)) {
            let number = step.subject as usize;
            match step.kind {
                StepKind::Spawn => {
                    assert!(self.workers[number] == Worker::Absent);
                    self.workers[number] = Worker::Starting;
                }
                StepKind::StartTimedOut => {
                    assert!(self.workers[number] == Worker::Starting);
                    self.lose(number);
                }
                StepKind::Refused => {
                    let (id, constraints) = take(&mut self.waiting, step.subject);
                    let mut suitable =
                        (0..self.workers.len()).filter(|&n| self.suits(&constraints, n));
                    assert!(self.has_lost && suitable.all(|n| self.workers[n] == Worker::Absent));
                    self.queue.finish(id);
                }
                StepKind::Start => self.send(step.subject),
                kind => panic!("unexpected {kind:?}"),
            }
        }
    }

    fn send(&mut self, id: TaskId) {
        let number = usize::from(self.queue.worker_of(id));
        let task = take(&mut self.waiting, id);
        assert!(self.suits(&task.1, number));
        self.sent.push(task);
        let Worker::Ready(batch) = &mut self.workers[number] else { panic!("not ready") };
        let workers = self.queue.workers().unwrap();
        assert!(batch.is_empty() || workers.is_watched(number as u8));
        assert!(workers.follows().is_none_or(|other| batch.contains(&other)));
        batch.push(id);
    }

    fn suits(&self, constraints: &Constraints, number: usize) -> bool {
        constraints.group.is_none_or(|affinity| affinity as usize % self.workers.len() == number)
    }
}
