//! Where a task goes: to an idle worker, else to a new one, else to wait in the least busy.

use super::Workers;
use super::feed::Place;
use super::worker::Status;
use crate::engine::gate::{Task, Wait};
use crate::engine::{Millis, NEVER};

/// The most kilobytes of arguments that are sent ahead at once. The page clones about 1,000 a ms.
const MAX_UNPOSTED: u32 = 2048;

pub enum Choice {
    /// The worker, and the place in its feed.
    Send(u8, usize),
    Spawn(u8),
    Wait(Wait),
}

impl Workers {
    pub(super) fn choose(&self, task: Task, now: Millis) -> Choice {
        let constraints = task.constraints();
        let (first, candidates) = match constraints.group {
            Some(bound) => (bound as usize, &self.workers[bound as usize..][..1]),
            None => (0, &self.workers[..]),
        };
        let may_send_ahead = self.unposted + u32::from(constraints.size) <= MAX_UNPOSTED;
        let (mut absent, mut best) = (None, None::<(u8, Place)>);
        let (mut live, mut coming) = (0, 0);
        for (offset, worker) in candidates.iter().enumerate() {
            let number = (first + offset) as u8;
            if worker.is_idle() {
                return Choice::Send(number, 0);
            } else if worker.status == Status::Absent {
                absent = absent.or(Some(number));
                continue;
            }
            live += 1;
            coming += u32::from(worker.is_coming());
            if may_send_ahead
                && worker.takes_more()
                && let Some(place) = worker.feed.place_for(task, &self.horizon)
                && best.is_none_or(|(_, best)| place.wait < best.wait)
            {
                best = Some((number, place));
            }
        }
        let is_needed = coming < task.backlog.in_line() && self.starts.is_allowed(now);
        match (absent, best) {
            (Some(number), _) if is_needed => Choice::Spawn(number),
            (_, Some((number, place))) => Choice::Send(number, place.index),
            _ if live == 0 => Choice::Wait(Wait::Forever),
            _ if constraints.group.is_some() => Choice::Wait(Wait::Parked),
            _ => Choice::Wait(Wait::InLine(NEVER)),
        }
    }
}
