//! Exact rolling windows over the starts of tasks.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::{Gate, ROUNDING, Reason, Task, Wait};
use crate::engine::{Constraints, GroupId, Millis, NEVER, Step, larger};

/// No stretch of `per` ms, wherever it begins, holds more than `limit`.
#[derive(Clone, Copy, Debug)]
pub struct Rate {
    /// The most starts, or the most weight.
    pub limit: f64,
    /// The length of the window.
    pub per: Millis,
    /// Whether a start counts as its weight, and not as 1.
    pub weighted: bool,
}

struct Start {
    at: Millis,
    /// The weight of all earlier starts, so that any stretch is summed by one subtraction.
    weight_before: f64,
}

/// Several rates over one history, which therefore outlives a change of rates.
#[derive(Default)]
pub struct Rates {
    /// Starts that earlier rates still count, count against new ones.
    pub rates: Vec<Rate>,
    history: VecDeque<Start>,
    total_weight: f64,
    /// The weight of a start whose time is not known yet.
    unstamped: Option<f64>,
}

impl Gate for Rates {
    fn reason(&self) -> Reason {
        Reason::Rate
    }

    fn ask(&self, task: Task, now: Millis) -> Result<(), Wait> {
        let weight = task.constraints().weight;
        if !self.can_ever_admit(weight) {
            return Err(Wait::Forever);
        }
        let opens_at = self.opens_at(weight);
        if opens_at > now { Err(Wait::InLine(opens_at)) } else { Ok(()) }
    }

    fn charge(&mut self, task: Task, _: Millis) {
        if !self.rates.is_empty() {
            self.unstamped = Some(task.constraints().weight);
        }
    }

    fn release(&mut self, _: Task, _: bool) -> Option<GroupId> {
        None
    }

    fn accepts(&mut self, task: &mut Constraints) -> bool {
        self.can_ever_admit(task.weight)
    }

    fn needs_time(&self, _: u32) -> bool {
        !self.rates.is_empty()
    }

    /// Dates the last charge. The action did its first work some time after it was let through,
    /// and only a time taken afterwards is sure not to be too early.
    fn advance(&mut self, now: Millis) -> Option<Step> {
        let weight = self.unstamped.take()?;
        self.record(now, weight);
        None
    }
}

impl Rates {
    fn can_ever_admit(&self, weight: f64) -> bool {
        self.rates.iter().all(|rate| !rate.weighted || weight <= rate.limit)
    }

    /// The earliest time at which every rate has room for `weight`.
    fn opens_at(&self, weight: f64) -> Millis {
        let mut opens_at = -NEVER;
        for rate in &self.rates {
            if let Some(last_to_expire) = self.starts_in_the_way(rate, weight).checked_sub(1) {
                opens_at = larger(opens_at, self.history[last_to_expire].at + rate.per);
            }
        }
        opens_at
    }

    fn record(&mut self, now: Millis, weight: f64) {
        while let Some(oldest) = self.history.front()
            && self.rates.iter().all(|rate| oldest.at + rate.per <= now)
        {
            self.history.pop_front();
        }
        if self.history.is_empty() {
            self.total_weight = 0.0;
        }
        self.history.push_back(Start { at: now, weight_before: self.total_weight });
        self.total_weight += weight;
    }

    /// How many of the oldest starts must leave the window of `rate` before `weight` fits.
    fn starts_in_the_way(&self, rate: &Rate, weight: f64) -> usize {
        if !rate.weighted {
            return (self.history.len() + 1).saturating_sub((rate.limit as usize).max(1));
        }
        let must_expire = self.total_weight + weight - rate.limit * ROUNDING;
        self.history.partition_point(|start| start.weight_before < must_expire)
    }
}
