//! Sets the slots, partitions, rates and leases of a queue.

use alloc::vec::Vec;

use super::Queue;
use crate::engine::Rate;

impl Queue {
    /// Limits the tasks under way. Those already over a lower limit run on.
    pub fn set_concurrency(&mut self, limit: u32) {
        self.slots.limit = limit;
        self.stalled = false;
    }

    /// The limit on tasks under way, if there is one.
    pub fn concurrency(&self) -> Option<u32> {
        Some(self.slots.limit).filter(|&limit| limit != u32::MAX)
    }

    /// Limits the tasks under way in each partition. To be called before any is enrolled.
    pub fn set_partition_concurrency(&mut self, limit: u32) {
        self.groups.limit = limit;
    }

    /// Whether the number of a partition still stands for any task.
    pub fn uses_partition(&mut self, partition: u32) -> bool {
        self.groups.get(partition).members > 0
    }

    /// The rates, to be changed. Starts that the old ones still count, count against the new.
    pub fn rates_mut(&mut self) -> &mut Vec<Rate> {
        self.has_gates = true;
        self.stalled = false;
        &mut self.rates.rates
    }

    /// Makes every start wait for a lease. To be called before any task is enrolled.
    pub fn share_slots(&mut self) {
        self.has_gates = true;
        self.slots.share();
    }

    /// Offers a lease on one shared slot. Poll before asking for spent leases, or it is one.
    pub fn add_lease(&mut self) {
        self.slots.add_lease();
        self.stalled = false;
    }

    /// Whether a task waits for nothing but a lease.
    pub fn wants_lease(&self) -> bool {
        self.slots.wants_lease() && self.in_line > 0 && !self.paused
    }

    /// Takes the number of leases to hand back.
    pub fn take_spent_leases(&mut self) -> u32 {
        self.slots.take_spent_leases()
    }
}
