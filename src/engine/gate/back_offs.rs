//! Holding every start for a server that says it is overloaded.

use core::mem;

use super::{Gate, Outcome, Reason, Task, Wait};
use crate::engine::table::Table;
use crate::engine::timers::Timers;
use crate::engine::{GroupId, Millis, NEVER, larger, smaller};

/// For a server that names no time. If it only limits concurrency, a lower limit is all that it needs.
/// Each refusal doubles this and each answer halves it, so that it settles at the pace of a rate limit.
const SHORTEST_HOLD: Millis = 10.0;

/// Whoever has asked for something would rather hear that it is not coming than wait longer than this.
pub const LONGEST_WAIT: Millis = 300_000.0;

/// Longer than any wait that is chosen here.
const LULL: Millis = 60_000.0;

/// What a refusal is known to be about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overload {
    /// This client asks too often.
    Client = 0,
    /// The server cannot cope, or else cannot serve this one request.
    Server = 1,
    /// The same for a request that has failed before, and so most likely the request.
    Request = 2,
}

#[derive(Clone, Copy, Default)]
struct Server {
    /// The last hold that was chosen here, less what its answers have taken off.
    hold: Millis,
    /// Refused tasks that have yet to fail. Any other failure is an answer.
    refused: u32,
    answers: u32,
    /// Its first refusal since its last answer.
    refusing_since: Option<Millis>,
    last_refused_at: Millis,
    /// Tasks may be sitting out its holds.
    has_been_down: bool,
}

/// A task of a partition that is held is parked, so that it holds up no other partition.
#[derive(Default)]
pub struct BackOffs {
    /// The end of a hold on the whole queue, or 0.
    all_until: Millis,
    /// The end of each hold on a partition.
    holds: Timers,
    earliest: Option<Millis>,
    servers: Table<Server>,
}

impl BackOffs {
    /// Holds the whole queue until then, or longer if it is already.
    pub fn hold_all(&mut self, until: Millis) {
        self.all_until = larger(self.all_until, until);
    }

    /// The same for one partition.
    pub fn hold(&mut self, group: GroupId, until: Millis) {
        self.holds.set(group, larger(self.holds.get(group).unwrap_or(0.0), until));
        self.earliest = Some(self.holds.earliest());
    }

    /// Takes note of a refusal whose task is about to fail. Returns how long to hold the partition if its
    /// server has not said. Refusals that come together count once.
    pub fn note_refusal(&mut self, group: GroupId, overload: Overload, now: Millis) -> Millis {
        let is_held = self.holds.get(group).is_some_and(|until| until > now);
        let server = self.servers.get_or_fill(group, &Server::default());
        server.refused += 1;
        // After a lull, nothing says that it went on refusing meanwhile.
        let is_new = now - server.last_refused_at > LULL;
        server.refusing_since = server.refusing_since.filter(|_| !is_new).or(Some(now));
        server.last_refused_at = now;
        let longest = match overload {
            _ if is_held => return 0.0,
            Overload::Request => return SHORTEST_HOLD,
            Overload::Server => 1000.0,
            Overload::Client => 10_000.0,
        };
        server.hold = smaller(larger(SHORTEST_HOLD, 2.0 * server.hold), longest);
        server.has_been_down = true;
        server.hold
    }

    /// A count that changes with each answer of a server that has refused.
    pub fn answers(&self, group: GroupId) -> u32 {
        self.servers.get(group).map_or(0, |server| server.answers)
    }

    /// Whether a server that was down has just answered enough to have recovered.
    pub fn take_recovery(&mut self, group: GroupId) -> bool {
        let server = self.servers.get_mut(group).filter(|server| server.hold < SHORTEST_HOLD);
        server.is_some_and(|server| mem::take(&mut server.has_been_down))
    }

    /// Whether the server has refused everything for too long. If so, that time starts again.
    pub fn take_hopeless(&mut self, group: GroupId, now: Millis) -> bool {
        self.servers[group].refusing_since.take_if(|since| now - *since > LONGEST_WAIT).is_some()
    }

    /// How long a task that has failed there should wait, unless the server recovers sooner. It would be
    /// first in line, and use up its attempts on testing the server, so each of the `tasks` takes a turn.
    pub fn sit_out(&self, group: GroupId, tasks: u32) -> Millis {
        self.servers.get(group).map_or(0.0, |server| f64::from(tasks) * server.hold)
    }

    /// When the partition may start tasks again, which may be in the past.
    pub fn held_until(&self, group: Option<GroupId>) -> Millis {
        larger(self.all_until, group.and_then(|group| self.holds.get(group)).unwrap_or(0.0))
    }

    fn is_held(&self, group: Option<GroupId>) -> bool {
        group.is_some_and(|group| self.holds.get(group).is_some())
    }
}

impl Gate for BackOffs {
    fn reason(&self) -> Reason {
        Reason::BackOff
    }

    fn ask(&self, task: Task, now: Millis) -> Result<(), Wait> {
        if self.is_held(task.constraints().group) {
            Err(Wait::Parked)
        } else if self.all_until > now {
            Err(Wait::InLine(self.all_until))
        } else {
            Ok(())
        }
    }

    fn charge(&mut self, _: Task, _: Millis) {}

    fn release(&mut self, _: Task, _: bool) -> Option<GroupId> {
        None
    }

    fn observe(&mut self, task: Task, outcome: Outcome, _: Millis) {
        let group = task.constraints().group;
        let Some(server) = group.and_then(|group| self.servers.get_mut(group)) else { return };
        match outcome {
            Outcome::TimedOut => {}
            Outcome::Failed if server.refused > 0 => server.refused -= 1,
            _ => {
                (server.hold, server.refusing_since) = (server.hold / 2.0, None);
                server.answers = server.answers.wrapping_add(1);
            }
        }
    }

    fn reopen(&mut self, now: Millis) -> Option<GroupId> {
        if self.all_until <= now {
            self.all_until = 0.0;
        }
        let group = self.holds.take_due(now)?;
        self.earliest = Some(self.holds.earliest());
        Some(group)
    }

    fn reopens_at(&self, task: Task) -> Millis {
        let group = task.constraints().group;
        if self.is_held(group) { self.held_until(group) } else { NEVER }
    }

    fn forget(&mut self, group: GroupId, now: Millis) -> bool {
        let is_over = self.holds.get(group).is_none_or(|until| until <= now);
        if is_over && let Some(server) = self.servers.get_mut(group) {
            *server = Server::default();
        }
        is_over
    }

    fn next_deadline(&self) -> Millis {
        self.earliest.unwrap_or(NEVER)
    }

    fn needs_time(&self, _: u32) -> bool {
        self.all_until > 0.0 || !self.holds.is_empty()
    }
}
