//! Finding how many requests one server takes at once.
//!
//! A server shows its limit in one of two ways. It refuses, and then the limit is the number that it
//! had accepted. Or it slows down, which only a trial can show: the limit is moved, and the move is kept
//! if the latency says that it paid. Between trials the limit rests, for longer after each that fails.

use core::mem;

use super::round::{Round, log2};
use crate::engine::{Millis, NEVER, larger, smaller};

/// What a browser allows one HTTP/1.1 server.
pub const FIRST_LIMIT: u32 = 6;
/// More than the streams that an HTTP/2 server commonly allows.
const HIGHEST: u32 = 256;
/// Latency alone never lowers it to where one slow request would hold up all the others.
const LOWEST_BY_LATENCY: u32 = 2;

/// A server that has served this many under a limit would have refused by now.
const PROOF: u32 = 3;

/// The standard error that latency is measured to, in doublings: for a limit that doubles, and for others.
const ROUGH: f64 = 0.16;
const FINE: f64 = 0.1;

/// The requests that are served between two trials: at first, and at most.
const FIRST_REST: u32 = 16;
const LONGEST_REST: u32 = 512;
/// A server that has fallen below what it took may well recover, so for this long its rests stay short.
const RECOVERY: Millis = 10_000.0;
const LONGEST_REST_IN_RECOVERY: u32 = 24;
/// A trial may cost another hold, so the next waits for this many times the last. One refusal may have
/// been chance, so that wait is short until a second has confirmed it.
const HOLDS_PER_REST: f64 = 20.0;
const LONGEST_PAUSE: Millis = 300_000.0;
const LONGEST_UNCONFIRMED_PAUSE: Millis = 5000.0;

/// Latency doubles with the limit where a server is saturated, and stays put where it is not. Its share of
/// the limit's change must be less than the first for a higher limit to be kept, and more than the second
/// for a lower one. In between, the limit stays, so that noise does not move it.
const UNSATURATED: f64 = 0.7;
const SATURATED: f64 = 0.8;
/// A rise in latency, in doublings, that calls for a lower limit to be tried without waiting.
const SLOWDOWN: f64 = 0.8;

/// A limit, and the logarithm of the latency that was measured under it.
#[derive(Clone, Copy)]
struct Level {
    limit: u32,
    latency: f64,
}

impl Level {
    /// The share of the change in the limit, from `other`, that latency has made.
    fn saturation(self, other: Self) -> f64 {
        (self.latency - other.latency) / log2(f64::from(self.limit) / f64::from(other.limit))
    }
}

/// What the next trial does to the limit.
#[derive(Clone, Copy, PartialEq)]
enum Move {
    Up(u32),
    Down,
}

#[derive(Clone, Copy)]
enum Phase {
    /// `latency` is the first that was measured at this limit.
    Resting { requests: u32, latency: Option<f64> },
    /// The limit goes back to `from` unless the trial pays.
    Trying { from: Level },
}

#[derive(Clone, Copy)]
pub struct Search {
    limit: u32,
    /// How many were under way after the last start, less those that have been refused since.
    accepted: u32,
    /// The limit at the last start.
    last_limit: u32,
    /// How many have been served since the limit last changed.
    served: u32,
    /// A limit that the server has taken. Refusals below it may be a passing fault, so it gets one
    /// more try.
    proven: u32,
    /// The limit that refusals left before the last trial.
    ceiling: u32,
    /// A higher one from before, which a server that has recovered is likely to be back at.
    former_ceiling: u32,
    fell_at: Millis,
    phase: Phase,
    round: Round,
    next: Move,
    rest: u32,
    rests_until: Millis,
}

impl Default for Search {
    fn default() -> Self {
        Self {
            limit: FIRST_LIMIT,
            accepted: 0,
            last_limit: FIRST_LIMIT,
            served: 0,
            proven: 0,
            ceiling: 0,
            former_ceiling: 0,
            fell_at: -NEVER,
            phase: Phase::Resting { requests: 0, latency: None },
            round: Round::default(),
            next: Move::Up(FIRST_LIMIT),
            rest: FIRST_REST,
            rests_until: 0.0,
        }
    }
}

impl Search {
    pub fn limit(&self) -> u32 {
        self.limit
    }

    /// When it last learned anything.
    pub fn learned_at(&self) -> Option<Millis> {
        (self.limit != FIRST_LIMIT || self.round.began_at > 0.0).then_some(self.round.began_at)
    }

    /// A request has started, and that many are under way.
    pub fn start(&mut self, running: u32) {
        (self.accepted, self.last_limit) = (running, self.limit);
    }

    /// A request was refused, or never answered.
    pub fn refuse(&mut self, now: Millis, hold: Millis) {
        let was_trying = matches!(self.phase, Phase::Trying { .. });
        if self.accepted == 1 {
            // That is a rate or an outage, and says little about concurrency. One request tests the water.
            self.proven = self.proven.max(self.last_limit);
            self.limit = 1;
        } else {
            self.limit = self.limit.min(self.accepted.saturating_sub(1).max(self.limit / 2)).max(1);
        }
        self.accepted = self.accepted.saturating_sub(1);
        let is_confirmed = was_trying && self.limit == self.ceiling;
        let longest = if is_confirmed { LONGEST_PAUSE } else { LONGEST_UNCONFIRMED_PAUSE };
        self.rests_until =
            larger(self.rests_until, now + hold + smaller(HOLDS_PER_REST * hold, longest));
        if self.limit < self.proven {
            self.former_ceiling = self.former_ceiling.max(self.proven);
            self.fell_at = now;
            return self.begin_round(now);
        }
        if is_confirmed {
            self.lengthen_rest();
        } else if self.limit != self.ceiling {
            self.rest = FIRST_REST;
        }
        if self.limit < self.former_ceiling && now - self.fell_at < RECOVERY {
            self.rest = self.rest.min(LONGEST_REST_IN_RECOVERY);
        }
        (self.ceiling, self.next) = (self.limit, Move::Up(1));
        self.rest_from(now);
    }

    /// A request has had some answer.
    pub fn answer(&mut self, started_at: Millis, now: Millis) {
        if self.limit < self.proven && started_at >= self.round.began_at {
            self.limit = (2 * self.limit).max(self.proven / 2).min(self.proven);
            self.proven = 0;
            self.begin_round(now);
        }
    }

    /// A request has been served.
    pub fn serve(&mut self, started_at: Millis, now: Millis) {
        self.answer(started_at, now);
        if let Phase::Resting { requests, .. } = &mut self.phase {
            *requests = requests.saturating_sub(1);
        }
        // A limit that is not reached is not put to the test.
        if started_at < self.round.began_at || self.accepted < self.limit {
            return;
        }
        self.round.add(now - started_at);
        self.served += 1;
        if self.served == PROOF {
            self.proven = self.limit;
            // A small rise is a test for refusals alone: its effect on latency is lost in the noise.
            if let Phase::Trying { from } = self.phase
                && (from.limit..from.limit + from.limit / 2).contains(&self.limit)
            {
                return self.pass_ceiling(from, now);
            }
        }
        let Some(latency) = self.measured_latency() else { return };
        let here = Level { limit: self.limit, latency };
        match self.phase {
            Phase::Resting { requests, latency: first } => {
                let has_slowed = first.is_some_and(|first| latency > first + SLOWDOWN);
                if has_slowed || (requests == 0 && now >= self.rests_until) {
                    self.next = if has_slowed { Move::Down } else { self.next };
                    self.try_from(here, now);
                } else {
                    self.phase = Phase::Resting { requests, latency: first.or(Some(latency)) };
                    self.round = Round::from(self.round.began_at);
                }
            }
            Phase::Trying { from } => self.judge(from, here, now),
        }
    }

    /// That of the round, once it is known well enough to act on.
    fn measured_latency(&self) -> Option<f64> {
        // A limit that is too high delays urgent requests, so its trial ends as soon as it looks to have failed.
        if let (Phase::Trying { from }, Some(least)) = (self.phase, self.round.least_mean())
            && self.limit > from.limit
            && (Level { limit: self.limit, latency: least }).saturation(from) > SATURATED
        {
            return Some(least);
        }
        let is_doubling = self.next == Move::Up(self.limit);
        self.round.mean(self.limit, if is_doubling { ROUGH } else { FINE })
    }

    fn pass_ceiling(&mut self, from: Level, now: Millis) {
        let former = mem::take(&mut self.former_ceiling);
        if former <= self.limit {
            return self.try_from(from, now);
        }
        (self.limit, self.ceiling, self.next) = (former, former, Move::Up(1));
        self.rest_from(now);
    }

    fn judge(&mut self, from: Level, here: Level, now: Millis) {
        let is_higher = here.limit > from.limit;
        let has_paid = if is_higher {
            here.saturation(from) < UNSATURATED
        } else {
            here.saturation(from) > SATURATED
        };
        if has_paid {
            self.rest = FIRST_REST;
            return self.try_from(here, now);
        }
        (self.limit, self.proven) = (from.limit, self.proven.min(from.limit));
        if is_higher {
            // It is saturated at the higher limit, and so may be at this one too. That is measured afresh.
            (self.next, self.phase) = (Move::Down, Phase::Resting { requests: 0, latency: None });
            return self.begin_round(now);
        }
        self.settle(now);
    }

    /// Moves the limit a step on, or rests if it can go no further.
    fn try_from(&mut self, from: Level, now: Millis) {
        let limit = match self.next {
            Move::Down => (2 * self.limit / 3).max(LOWEST_BY_LATENCY).min(self.limit),
            Move::Up(step) => (self.limit + step).min(HIGHEST),
        };
        if limit == self.limit {
            return self.settle(now);
        }
        self.limit = limit;
        if let Move::Up(step) = &mut self.next {
            *step = (2 * *step).min(limit);
        }
        (self.phase, self.proven) = (Phase::Trying { from }, self.proven.min(limit));
        self.begin_round(now);
    }

    /// Latency has shown that the limit is about right.
    fn settle(&mut self, now: Millis) {
        self.next = Move::Up(self.limit.div_ceil(2));
        self.lengthen_rest();
        self.lengthen_rest();
        self.rest_from(now);
    }

    fn lengthen_rest(&mut self) {
        self.rest = (self.rest + self.rest / 2).min(LONGEST_REST);
    }

    fn rest_from(&mut self, now: Millis) {
        self.phase = Phase::Resting { requests: self.rest, latency: None };
        self.begin_round(now);
    }

    fn begin_round(&mut self, now: Millis) {
        (self.round, self.served) = (Round::from(now), 0);
    }
}
