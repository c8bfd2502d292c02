//! What each task of a queue is doing, or waiting for.

use alloc::vec::Vec;

use super::Queue;
use crate::engine::backlog::State;
use crate::engine::gate::{Reason, Refusal, Task, Wait};
use crate::engine::pace::Pace;
use crate::engine::{Millis, NEVER, TaskId, smaller};

/// Where a task stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// It has started.
    Running = 0,
    /// It has been given up, and its work goes on.
    Stopping = 1,
    /// Nothing is in its way, and it is about to start.
    Ready = 2,
    /// It waits for its turn in a frame.
    Frame = 3,
    /// It waits for its queue to be resumed.
    Paused = 4,
    /// It waits for its owner to let it go.
    Held = 5,
    /// It waits for a delay or a retry.
    Sleeping = 6,
    /// A gate is in its way, or in that of the task before it.
    Refused = 7,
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

impl Report {
    fn new(id: TaskId, standing: Standing) -> Self {
        Self { id, standing, reason: None, until: NEVER, worker: None }
    }
}

impl Queue {
    /// Up to `limit` tasks: those that have started, those that wait in the order of their turns, and
    /// those that sleep in the order that they wake.
    pub fn inspect(&mut self, limit: usize, now: Millis) -> Vec<Report> {
        self.backlog.unseen().sort();
        let mut reports = Vec::new();
        let mut add = |more: &mut dyn Iterator<Item = Report>| {
            reports.extend(more.take(limit - reports.len()));
        };
        match self.workers() {
            Some(workers) => add(&mut workers.calls().map(|call| self.report_call(call))),
            None => add(&mut self.backlog.started().map(|id| self.report_started(id))),
        }
        let mut ahead = None;
        add(&mut self.backlog.turns().map(|id| self.report_turn(id, &mut ahead, now)));

        // What these two pass over has been reported already, so it is less than `limit`.
        let backlog = &*self.backlog;
        let sleepers =
            self.timers.in_order().filter(|timer| !backlog.state(timer.id).has_started());
        add(&mut sleepers
            .map(|timer| Report { until: timer.key, ..Report::new(timer.id, Standing::Sleeping) }));
        add(&mut backlog.resting().filter_map(|id| match backlog.state(id) {
            State::Held => Some(Report::new(id, Standing::Held)),
            State::Sleeping if self.timers.get(id).is_none() => {
                Some(Report::new(id, Standing::Sleeping))
            }
            _ => None,
        }));
        reports
    }

    fn report_started(&self, id: TaskId) -> Report {
        let is_stopping = self.backlog.state(id) == State::Stopping;
        Report::new(id, if is_stopping { Standing::Stopping } else { Standing::Running })
    }

    /// A call that has been sent ahead is under way to the queue, but waits in its worker.
    fn report_call(&self, (id, worker, place): (TaskId, u8, usize)) -> Report {
        let mut report = Report { worker: Some(worker), ..self.report_started(id) };
        if place > 0 && report.standing == Standing::Running {
            (report.standing, report.reason) = (Standing::Refused, Some(Reason::Worker));
        }
        report
    }

    /// `ahead` is the gate at which an earlier task holds up the line.
    fn report_turn(&self, id: TaskId, ahead: &mut Option<Reason>, now: Millis) -> Report {
        if self.has_started(id) {
            return self.report_started(id);
        } else if self.paused {
            return Report::new(id, Standing::Paused);
        } else if let Pace::Frames(_) = self.pace {
            return Report::new(id, Standing::Frame);
        }
        let task = Task { id, backlog: &self.backlog };
        let (reason, until) = match self.gates.ask(task, now) {
            Ok(()) if ahead.is_none() => return Report::new(id, Standing::Ready),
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
        };
        Report { reason, until, ..Report::new(id, Standing::Refused) }
    }
}
