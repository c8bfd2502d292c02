//! What each task of a queue is doing, or waiting for.

use alloc::vec::Vec;

use super::Queue;
use crate::engine::backlog::State;
use crate::engine::gate::partitions::UNNAMED;
use crate::engine::gate::{Reason, Refusal, Task, Wait};
use crate::engine::listing::Listing;
use crate::engine::pace::Pace;
use crate::engine::{Millis, NEVER, TaskId, smaller};

/// Where a task stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// It has started.
    Running = 0,
    /// It has been given up, and its work goes on.
    Stopping = 1,
    /// It waits for a gate that is in its way, or in that of the task before it. If none is, it is about to start.
    Gated = 2,
    /// It waits for its turn in a frame.
    Frame = 3,
    /// It waits for its queue to be resumed.
    Paused = 4,
    /// It waits for its owner to let it go.
    Held = 5,
    /// It waits for a delay or a retry.
    Sleeping = 6,
}

/// One task.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    /// Which.
    pub id: TaskId,
    /// Where it stands.
    pub standing: Standing,
    /// The gate that has refused it.
    pub reason: Option<Reason>,
    /// When its wait ends, if that is known.
    pub until: Millis,
    /// The worker that it has been sent to.
    pub worker: Option<u8>,
}

impl Queue {
    /// Up to `limit` tasks: those that have started, those that wait in the order of their turns, and
    /// those that sleep in the order that they wake.
    pub fn inspect(&mut self, limit: usize, now: Millis) -> impl Iterator<Item = Report> {
        let mut ahead = None;
        let ids = self.list(limit);
        ids.into_iter().map(move |id| self.report(id, &mut ahead, now))
    }

    fn list(&mut self, limit: usize) -> Vec<TaskId> {
        let mut listing = Listing::up_to(limit);
        match self.workers() {
            Some(workers) => workers.list(&mut listing),
            None => self.backlog.list_started(&mut listing),
        }
        self.backlog.unseen().list_turns(&mut listing);
        // What these two pass over has been listed already, so it is less than `limit`.
        let backlog = &*self.backlog;
        self.timers.list(&mut listing, |id| !backlog.state(id).has_started());
        backlog.list_resting(&mut listing, &|id| {
            backlog.state(id) != State::Parked && self.timers.get(id).is_none()
        });
        listing.ids
    }

    /// `ahead` is the gate at which an earlier task holds up the line.
    fn report(&self, id: TaskId, ahead: &mut Option<Reason>, now: Millis) -> Report {
        let workers = self.workers().filter(|_| self.has_started(id));
        let (mut reason, mut until) = (None, NEVER);
        let standing = match self.backlog.state(id) {
            State::Stopping => Standing::Stopping,
            // A call that has been sent ahead is under way to the queue, but waits in its worker.
            _ if workers.is_some_and(|workers| !workers.is_first(id)) => {
                reason = Some(Reason::Worker);
                Standing::Gated
            }
            State::Running | State::Yielded => Standing::Running,
            State::Held => Standing::Held,
            State::Sleeping => {
                until = self.timers.get(id).unwrap_or(NEVER);
                Standing::Sleeping
            }
            _ if self.paused => Standing::Paused,
            _ if matches!(self.pace, Pace::Frames(_)) => Standing::Frame,
            _ => {
                (reason, until) = self.refusal_of(id, ahead, now);
                Standing::Gated
            }
        };
        Report { id, standing, reason, until, worker: workers.map(|workers| workers.worker_of(id)) }
    }

    fn refusal_of(
        &self,
        id: TaskId,
        ahead: &mut Option<Reason>,
        now: Millis,
    ) -> (Option<Reason>, Millis) {
        let task = Task { id, backlog: &self.backlog };
        // Tasks without a partition have a learned limit too, which to them is just their slots.
        let is_unnamed = self.backlog.constraints(id).group.is_none_or(|group| group == UNNAMED);
        let answer = self.gates.ask(task, now).map_err(|refusal| match refusal.reason {
            Reason::Partition if is_unnamed => Refusal { reason: Reason::Slot, ..refusal },
            _ => refusal,
        });
        match answer {
            Ok(()) => (*ahead, NEVER),
            Err(Refusal { reason, wait: Wait::InLine(until) }) => {
                // When a rate opens for a task depends on all those before it.
                let is_known = ahead.is_none() || reason != Reason::Rate;
                ahead.get_or_insert(reason);
                (Some(reason), if is_known { until } else { NEVER })
            }
            Err(Refusal { reason, .. }) => {
                let times = self.gates.installed.iter().map(|gate| gate.reopens_at(task));
                (Some(reason), times.fold(NEVER, smaller))
            }
        }
    }
}
