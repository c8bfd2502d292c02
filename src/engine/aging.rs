//! Giving a turn to a priority that a pool has passed over for too long.

use alloc::vec;
use alloc::vec::Vec;

use super::backlog::{Backlog, Lane};
use super::gate::{Gates, Task};
use super::{Millis, NEVER, TaskId, smaller};

/// Such a priority gets one start, and its wait then begins again.
pub struct Aging {
    max_wait: Millis,
    passed_over_since: Vec<Millis>,
}

impl Aging {
    pub fn new(lanes: usize, max_wait: Millis) -> Self {
        Self { max_wait, passed_over_since: vec![NEVER; lanes] }
    }

    /// The task that is to be asked in place of `head`, which may be that one.
    pub fn choose(
        &mut self,
        head: TaskId,
        backlog: &mut Backlog,
        gates: &Gates,
        now: Millis,
    ) -> TaskId {
        let (mut chosen, mut earliest) = (head, NEVER);
        for (lane, since) in self.passed_over_since.iter_mut().enumerate() {
            let Some(id) = first_in(lane, head, backlog, gates) else { continue };
            *since = smaller(*since, now);
            if now - *since >= self.max_wait && *since < earliest {
                (chosen, earliest) = (id, *since);
            }
        }
        chosen
    }

    /// That lane has had its turn. One that has no task left waits for none.
    pub fn note_start(&mut self, started: usize, lanes: &[Lane]) {
        for (lane, since) in self.passed_over_since.iter_mut().enumerate() {
            if lane == started || lanes[lane].waiting == 0 {
                *since = NEVER;
            }
        }
    }
}

/// The first task of a lane that wants the room that `head` is about to take.
fn first_in(lane: usize, head: TaskId, backlog: &mut Backlog, gates: &Gates) -> Option<TaskId> {
    let group = backlog.constraints(head).group;
    let parked = group.and_then(|group| backlog.first_parked_in(group, lane));
    let parked = parked.filter(|&id| !gates.parks(Task { id, backlog }));
    let in_line = backlog.lanes()[lane].has_line().then(|| backlog.head(lane));
    let earlier = |a, b| if backlog.entry(a).precedes(&backlog.entry(b)) { a } else { b };
    parked.into_iter().chain(in_line).reduce(earlier)
}
