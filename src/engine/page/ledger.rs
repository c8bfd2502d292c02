//! What the queues of one frame source know of each other.

use alloc::vec::Vec;

use super::frame::Frame;
use super::{Cadence, MemberId};
use crate::engine::numbers::Exchange;
use crate::engine::pace::Span;
use crate::engine::{Budget, Millis, NEVER, Urgency, larger};

/// A member renews its claim in every frame. One that has missed more than this has crashed.
const LONGEST_SILENCE: f64 = 2.0;

/// Says that a queue has work.
#[derive(Clone, Copy, Default)]
pub(super) struct Claim {
    pub id: MemberId,
    pub urgency: Urgency,
    pub is_auto: bool,
    /// Unless it is automatic.
    pub limit: Millis,
    /// When it last had a turn, as a serial number. Of equals, the one that has waited longest is next.
    pub served: f64,
    /// The number of the frame in which it was last made.
    pub renewed: f64,
    /// It has the turn, or has been woken to take it.
    pub has_turn: bool,
    /// It can use no more of this frame.
    pub is_done: bool,
}

impl Claim {
    fn exchange(&mut self, exchange: &mut Exchange) {
        exchange.number(&mut self.id);
        exchange.count(&mut self.urgency);
        exchange.flag(&mut self.is_auto);
        exchange.number(&mut self.limit);
        exchange.number(&mut self.served);
        exchange.number(&mut self.renewed);
        exchange.flag(&mut self.has_turn);
        exchange.flag(&mut self.is_done);
    }
}

/// The current frame, and the claims on it.
pub struct Ledger {
    /// When a turn is due without a frame.
    pub cadence: Cadence,
    pub(super) frame: Frame,
    pub(super) claims: Vec<Claim>,
    serial: f64,
}

impl Default for Ledger {
    fn default() -> Self {
        Self { cadence: Cadence::default(), frame: Frame::new(), claims: Vec::new(), serial: 0.0 }
    }
}

impl Ledger {
    /// The inverse of [`into_numbers`](Self::into_numbers). No numbers make a new one.
    pub fn from_numbers(numbers: &[f64]) -> Self {
        let (mut ledger, mut numbers) = (Self::default(), numbers.iter());
        ledger.exchange(&mut Exchange(&mut |default| numbers.next().copied().unwrap_or(default)));
        ledger
    }

    /// Other releases read these, so a change to them, or to what they mean, is a new version of the
    /// record that holds them.
    pub fn into_numbers(mut self) -> Vec<f64> {
        let mut numbers = Vec::with_capacity(64);
        self.exchange(&mut Exchange(&mut |number| {
            numbers.push(number);
            number
        }));
        numbers
    }

    pub(super) fn next_serial(&mut self) -> f64 {
        self.serial += 1.0;
        self.serial
    }

    pub(super) fn claim(&mut self, id: MemberId) -> Option<&mut Claim> {
        self.claims.iter_mut().find(|claim| claim.id == id)
    }

    pub(super) fn withdraw(&mut self, id: MemberId) {
        self.claims.retain(|claim| claim.id != id);
        if self.claims.is_empty() {
            self.frame.headroom.interrupt();
            self.frame.awaits_paint = false;
        }
    }

    /// Lets every claim try again: there is a new frame, or this one has turned out to have spare time.
    pub(super) fn reopen(&mut self) {
        self.claims.iter_mut().for_each(|claim| claim.is_done = false);
    }

    /// The member that has the turn, unless that is `id`.
    pub(super) fn other_with_turn(&self, id: MemberId) -> Option<MemberId> {
        self.live().find(|claim| claim.has_turn && claim.id != id).map(|claim| claim.id)
    }

    /// The claim that is to have the next turn, leaving out that of `except`.
    pub(super) fn best(&self, except: Option<MemberId>) -> Option<Claim> {
        self.live()
            .filter(|claim| !self.frame.is_closed && !claim.is_done && Some(claim.id) != except)
            .reduce(|best, claim| {
                let is_better = (claim.urgency, claim.served) < (best.urgency, best.served);
                if is_better { claim } else { best }
            })
            .copied()
    }

    /// Whether no other claim has a higher limit.
    pub(super) fn has_highest_limit(&self, own: &Claim) -> bool {
        let limit = |claim: &Claim| self.fixed_limit(claim).unwrap_or(NEVER);
        self.live().all(|claim| limit(claim) <= limit(own))
    }

    /// What is left for a claim of the one slice, which is as long as the highest limit.
    pub(super) fn span(&self, own: &Claim, now: Millis) -> Span {
        let frame = &self.frame;
        let limits = || self.live().map(|claim| self.fixed_limit(claim));
        let fixed = frame.rest_of(limits().flatten().fold(0.0, larger), now);
        match self.fixed_limit(own) {
            None => frame.spare(now),
            _ if frame.is_painted && limits().any(|limit| limit.is_none()) => {
                fixed.or_longer(frame.spare(now))
            }
            _ => fixed,
        }
    }

    /// None for a claim on the frame's spare time.
    fn fixed_limit(&self, claim: &Claim) -> Option<Millis> {
        if claim.is_auto {
            (!self.frame.has_spare_time()).then_some(Budget::DEFAULT_LIMIT)
        } else {
            Some(claim.limit)
        }
    }

    fn live(&self) -> impl Iterator<Item = &Claim> {
        self.claims.iter().filter(|claim| self.frame.number - claim.renewed <= LONGEST_SILENCE)
    }

    fn exchange(&mut self, exchange: &mut Exchange) {
        let mut count = self.claims.len() as u32;
        exchange.number(&mut self.serial);
        self.cadence.exchange(exchange);
        self.frame.exchange(exchange);
        exchange.count(&mut count);
        self.claims.resize(count as usize, Claim::default());
        self.claims.iter_mut().for_each(|claim| claim.exchange(exchange));
    }
}
