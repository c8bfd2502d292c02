//! Starting a child on what its parent holds, where it could otherwise never start.

use alloc::boxed::Box;

use super::Queue;
use crate::engine::families::Families;
use crate::engine::gate::{Loan, Refusal, Task, Wait};
use crate::engine::pace::Pace;
use crate::engine::{Millis, NEVER, Step, StepKind, TaskId};

impl Queue {
    /// Says that `parent` waits for `child`, until either is finished or abandoned. Neither may be
    /// stopping, and no task may come to wait for itself.
    pub fn link(&mut self, parent: TaskId, child: TaskId) {
        self.families.get_or_insert_with(Box::default).link(parent, child, &self.backlog);
        self.backlog.mark_changed();
    }

    /// Undoes one [`link`](Self::link), if there is any.
    pub fn unlink(&mut self, parent: TaskId, child: TaskId) {
        if let Some(families) = &mut self.families {
            families.unlink(parent, child, &self.backlog);
            self.backlog.mark_changed();
        }
    }

    #[inline(always)]
    pub(super) fn tell_family(&mut self, id: TaskId) {
        if let Some(families) = &mut self.families {
            families.follow(id, &self.backlog);
        }
    }

    #[inline(always)]
    pub(super) fn leave_family(&mut self, id: TaskId, heir: Option<TaskId>) {
        if let Some(families) = &mut self.families {
            families.forget(id, heir, &self.backlog);
        }
    }

    #[inline(always)]
    pub(super) fn has_lender(&self) -> bool {
        self.families.as_ref().is_some_and(|families| {
            let Families { lenders, blocked, .. } = &**families;
            lenders.has_line() || (!lenders.is_empty() && self.gates.slots.are_all(blocked))
        }) && !self.paused
    }

    /// For when nothing in line can start.
    pub(super) fn lend(&mut self, now: Millis) -> Option<Step> {
        // Time alone will let the head start, so none may take the allowance that it waits for.
        if self.refusal.is_some_and(is_timed) {
            return None;
        }
        let (families, Pace::Free(free)) = (self.families.as_mut()?, &mut self.pace) else {
            return None;
        };
        let is_jammed = self.gates.slots.are_all(&families.blocked);
        if is_jammed && !families.lenders.has_line() {
            families.lenders.unpark_any();
        }
        loop {
            let (parent, id) = families.first_loan()?;
            let group = self.backlog.constraints(parent).group;
            let loan = Loan { blocked: &families.blocked, group, is_jammed };
            let task = Task { id, backlog: &self.backlog };
            let Err(refusal) = self.gates.ask_for_loan(task, &loan, now) else {
                return free.grant_start(now).then(|| self.start_out_of_line(id, now));
            };
            match refusal.wait {
                Wait::Parked => {
                    families.lenders.park_first(self.backlog.constraints(id).group?);
                    // Only a back-off parks a child in a jam, and asking again would not end it.
                    if is_jammed {
                        self.refusal.get_or_insert(refusal);
                    }
                }
                Wait::Forever => return Some(StepKind::Refused.of(id)),
                Wait::InLine(_) => {
                    if self.refusal.is_none() || is_timed(refusal) {
                        self.refusal = Some(refusal);
                    }
                    return None;
                }
            }
        }
    }
}

/// Whether it names a time to come back.
fn is_timed(refusal: Refusal) -> bool {
    matches!(refusal.wait, Wait::InLine(until) if until < NEVER)
}
