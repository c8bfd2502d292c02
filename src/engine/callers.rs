//! Who wants each shared job, and which of them it is to follow.

use slab::Slab;

use super::LaneId;
use super::heap::{Entry, Heap, Positions};

/// The callers of every job of one group. Joining and leaving take O(log n).
#[derive(Default)]
pub struct Callers {
    jobs: Slab<Heap>,
    job_of: Slab<u32>,
    positions: Positions,
}

impl Callers {
    /// Returns the number of a job that has no callers yet.
    pub fn open(&mut self) -> u32 {
        self.jobs.insert(Heap::default()) as u32
    }

    /// Forgets a job that every caller has left.
    pub fn close(&mut self, job: u32) {
        self.jobs.remove(job as usize);
    }

    /// Returns the number of the new caller.
    pub fn join(&mut self, job: u32, lane: LaneId, rank: f64) -> u32 {
        let id = self.job_of.insert(job) as u32;
        self.jobs[job as usize].push(&mut self.positions, Entry { lane, key: rank, order: 0, id });
        id
    }

    /// Its number is then given to another.
    pub fn leave(&mut self, caller: u32) {
        let job = self.job_of.remove(caller as usize);
        if let Some(position) = self.positions.get(caller) {
            self.jobs[job as usize].remove(&mut self.positions, position);
        }
    }

    /// A caller of the highest lane, and of the lowest rank there.
    pub fn most_urgent(&mut self, job: u32) -> Option<u32> {
        Some(self.jobs[job as usize].peek(&mut self.positions)?.id)
    }
}
