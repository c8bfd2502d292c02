//! What is held by tasks that wait for their children.

use crate::engine::GroupId;
use crate::engine::table::Table;

/// It does not come free until those children have run.
#[derive(Default)]
pub struct Blocked {
    pub(super) tasks: u32,
    pub(super) weight: f64,
    in_group: Table<u32>,
}

impl Blocked {
    pub(in crate::engine) fn add(&mut self, group: Option<GroupId>, weight: f64) {
        self.tasks += 1;
        self.weight += weight;
        if let Some(group) = group {
            *self.in_group.get_or_fill(group, &0) += 1;
        }
    }

    pub(in crate::engine) fn remove(&mut self, group: Option<GroupId>, weight: f64) {
        self.tasks -= 1;
        self.weight = if self.tasks == 0 { 0.0 } else { self.weight - weight };
        if let Some(group) = group {
            self.in_group[group] -= 1;
        }
    }

    pub(super) fn in_group(&self, group: GroupId) -> u32 {
        self.in_group.get(group).copied().unwrap_or(0)
    }
}

/// What a child is offered.
pub struct Loan<'a> {
    pub(in crate::engine) blocked: &'a Blocked,
    /// The partition of the parent that offers it.
    pub(in crate::engine) group: Option<GroupId>,
    /// Every task under way is blocked, so without a loan none would ever end.
    pub(in crate::engine) is_jammed: bool,
}

/// The rule for every limit on a count: the blocked tasks alone fill it, and the others do not.
pub(super) fn may_lend(blocked: u32, under_way: u32, limit: u32) -> bool {
    blocked >= limit && under_way - blocked < limit
}
