//! Holding every start for a server that says it is overloaded.

use super::{Gate, Outcome, Reason, Task, Wait};
use crate::engine::table::Table;
use crate::engine::timers::Timers;
use crate::engine::{GroupId, Millis, NEVER, larger, smaller};

/// For a server that names no time. If it only limits concurrency, a lower limit is all that it needs.
const FIRST_HOLD: Millis = 10.0;
/// If it goes on refusing, each hold is this much longer than the last, up to the longest.
const GROWTH: f64 = 4.0;
const LONGEST_HOLD: Millis = 10_000.0;

/// A task of a partition that is held is parked, so that it holds up no other partition.
#[derive(Default)]
pub struct BackOffs {
    /// The end of a hold on the whole queue, or 0.
    all_until: Millis,
    /// The end of each hold on a partition.
    holds: Timers,
    earliest: Option<Millis>,
    /// The last hold that was chosen here for each partition, or 0 if its server has answered since.
    chosen: Table<Millis>,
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

    /// How long to hold a partition whose server has not said. Refusals that come together count once.
    pub fn choose_duration(&mut self, group: GroupId, now: Millis) -> Millis {
        let chosen = self.chosen.get_or_fill(group, &0.0);
        if self.holds.get(group).is_some_and(|until| until > now) {
            return 0.0;
        }
        *chosen = smaller(larger(FIRST_HOLD, GROWTH * *chosen), LONGEST_HOLD);
        *chosen
    }

    /// When the partition may start tasks again, which may be in the past.
    pub fn held_until(&self, group: Option<GroupId>) -> Millis {
        larger(self.all_until, group.and_then(|group| self.holds.get(group)).unwrap_or(0.0))
    }

    fn reset_growth(&mut self, group: GroupId) {
        if let Some(chosen) = self.chosen.get_mut(group) {
            *chosen = 0.0;
        }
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
        if let (Some(group), Outcome::Served) = (task.constraints().group, outcome) {
            self.reset_growth(group);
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
        if is_over {
            self.reset_growth(group);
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
