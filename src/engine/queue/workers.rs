//! What the host tells a queue about its workers.

use super::Queue;
use crate::engine::gate::workers::Workers;
use crate::engine::{Millis, TaskId};

impl Queue {
    /// The worker that a started task belongs in.
    pub fn worker_of(&self, id: TaskId) -> u8 {
        self.gates.get::<Workers>().map_or(0, |workers| workers.worker_of(id))
    }

    /// The worker has begun a shared batch, or an entry of its journal has been read. It gets no
    /// other batch until [`batch_ended`](Self::batch_ended).
    pub fn worker_heard(&mut self, number: u8) {
        if let Some(workers) = self.workers() {
            workers.hear(number);
        }
    }

    /// The worker has run `calls` in `elapsed`. Its tasks must have been finished or put back.
    pub fn batch_ended(&mut self, number: u8, calls: u32, elapsed: Millis) {
        if let Some(workers) = self.workers() {
            workers.end_batch(number, calls, elapsed);
            self.unpark(number.into());
        }
    }

    /// To be called from the timer that [`demand`](Self::demand) asks for, before polling, and from
    /// nowhere else: silence means something only if waiting messages have had their turn.
    pub fn check_workers(&mut self, now: Millis) {
        if let Some(workers) = self.workers() {
            workers.check(now);
        }
    }

    /// The worker has said that it is ready.
    pub fn worker_ready(&mut self, number: u8) {
        if let Some(workers) = self.workers() {
            workers.ready(number);
            self.unpark(number.into());
        }
    }

    /// The worker has gone. Each of its tasks must already have been finished or put back.
    pub fn worker_lost(&mut self, number: u8, now: Millis) {
        let tasks_in_line = self.has_line() || self.backlog.first_parked(number.into()).is_some();
        if let Some(workers) = self.workers() {
            workers.lose(number, now, tasks_in_line);
            self.unpark(number.into());
        }
    }

    fn workers(&mut self) -> Option<&mut Workers> {
        self.gates.get_mut()
    }
}
