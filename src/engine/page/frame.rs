//! The current frame, and how much of it is left.

use super::cadence::FRAME;
use super::headroom::Headroom;
use crate::engine::numbers::Exchange;
use crate::engine::pace::Span;
use crate::engine::{Millis, NEVER, larger, smaller};

/// Where a frame may begin at any moment, spare time is taken in pieces of this length.
const PIECE: Millis = 2.0;

/// A browser begins a frame some time after it is due, so steps may still start in this much of the
/// slack: half a millisecond at 60 Hz.
const LAG_SHARE: f64 = 0.25;

/// Work that comes this soon after a turn is taken to come from code that the turn set going.
const SAME_RUN: Millis = 2.0;

/// The most time in one frame for steps that queues are owed. Any more wait for the next.
const MOST_OWED: Millis = 5.0;

pub struct Frame {
    pub number: f64,
    /// What the source called the last frame that it gave.
    timestamp: Millis,
    opened_at: Millis,
    ends_at: Millis,
    /// What turns have taken, with the code that awaited them.
    spent: Millis,
    /// When the last turn ended.
    rested_at: Millis,
    /// The end of its spare time, or `NEVER` where there is no real frame to tell that by.
    spare_until: Millis,
    /// From here to there, spare time comes in pieces.
    unbroken_until: Millis,
    /// What ticks have taken since it was opened. The next frame pays for that.
    ticked: Millis,
    /// What steps that queues were owed have taken.
    pub owed: Millis,
    pub has_run: bool,
    pub is_closed: bool,
    pub is_painted: bool,
    pub awaits_paint: bool,
    pub headroom: Headroom,
}

impl Frame {
    pub const fn new() -> Self {
        Self {
            number: 0.0,
            timestamp: NEVER,
            opened_at: -NEVER,
            ends_at: -NEVER,
            spent: 0.0,
            rested_at: -NEVER,
            spare_until: NEVER,
            unbroken_until: NEVER,
            ticked: 0.0,
            owed: 0.0,
            has_run: false,
            is_closed: true,
            is_painted: true,
            awaits_paint: false,
            headroom: Headroom::new(),
        }
    }

    pub fn exchange(&mut self, exchange: &mut Exchange) {
        exchange.number(&mut self.number);
        exchange.number(&mut self.timestamp);
        exchange.number(&mut self.opened_at);
        exchange.number(&mut self.ends_at);
        exchange.number(&mut self.spent);
        exchange.number(&mut self.rested_at);
        exchange.number(&mut self.spare_until);
        exchange.number(&mut self.unbroken_until);
        exchange.number(&mut self.ticked);
        exchange.number(&mut self.owed);
        exchange.flag(&mut self.has_run);
        exchange.flag(&mut self.is_closed);
        exchange.flag(&mut self.is_painted);
        exchange.flag(&mut self.awaits_paint);
        self.headroom.exchange(exchange);
    }

    /// Whether a frame with that timestamp cannot be this one.
    pub fn is_before(&self, timestamp: Millis) -> bool {
        timestamp - self.timestamp > 0.9 * self.headroom.period()
    }

    /// Begins the next frame. Without a `timestamp`, it is a turn in place of one.
    pub fn open(&mut self, now: Millis, timestamp: Option<Millis>) {
        // If the last frame never reached its paint, there is no spare time: run one step now.
        let is_starved = self.awaits_paint;
        let ticked = self.recent_ticks(now);
        self.reset(now);
        self.number += 1.0;
        self.spent = ticked;
        let Some(timestamp) = timestamp else { return self.headroom.interrupt() };
        // A source of the application's own may count from anywhere, or give no time at all.
        let on_our_clock = (now - timestamp).abs() < 1000.0;
        let start = if on_our_clock { smaller(timestamp, now) } else { now };
        self.headroom.frame(start);
        self.timestamp = timestamp;
        self.ends_at = start + self.headroom.period();
        self.is_painted = is_starved;
        self.spare_until = if is_starved { now } else { start + self.headroom.spare() };
        self.unbroken_until = smaller(self.spare_until, start + self.headroom.unbroken());
    }

    /// Makes spare time of the wait for a first frame.
    pub fn open_early(&mut self, now: Millis) {
        self.reset(now);
        (self.unbroken_until, self.spare_until) = (now, self.ends_at);
    }

    pub fn is_under_way(&self, now: Millis) -> bool {
        (self.opened_at..self.ends_at).contains(&now)
    }

    pub fn follows_a_turn(&self, now: Millis) -> bool {
        (0.0..=SAME_RUN).contains(&(now - self.rested_at))
    }

    pub fn pays_debts(&self) -> bool {
        self.owed < MOST_OWED
    }

    pub fn has_spare_time(&self) -> bool {
        self.spare_until < NEVER
    }

    /// Whether more pieces of spare time are to come.
    pub fn has_pieces_left(&self, now: Millis) -> bool {
        self.unbroken_until < self.spare_until && now < self.spare_until
    }

    /// What is left of a slice of that length.
    pub fn rest_of(&self, length: Millis, now: Millis) -> Span {
        Span::fixed(now - self.spent, length)
    }

    /// The time until the next frame is due.
    pub fn remainder(&self) -> Span {
        Span::until(self.ends_at)
    }

    /// The spare time that one turn may take from now.
    pub fn spare(&self, now: Millis) -> Span {
        let slack = self.headroom.slack();
        if now < self.unbroken_until {
            let is_last_piece = self.unbroken_until == self.spare_until;
            let lag = if is_last_piece { slack * LAG_SHARE } else { 0.0 };
            let deadline = self.unbroken_until + slack;
            return Span { last_start: self.unbroken_until + lag, deadline };
        }
        let last_start = smaller(now + PIECE, self.spare_until);
        Span { last_start, deadline: self.spare_until + slack }
    }

    pub fn charge(&mut self, length: Millis, now: Millis) {
        self.spent += length;
        self.rested_at = now;
    }

    /// Charges the time since the last turn.
    pub fn charge_gap(&mut self, now: Millis) {
        self.charge(larger(now - self.rested_at, 0.0), now);
    }

    /// A tick may come before or after the others' turns. Either way, those that follow it pay.
    pub fn charge_tick(&mut self, length: Millis, now: Millis) {
        self.ticked = length + self.recent_ticks(now);
        self.charge(length, now);
    }

    /// Ticks from before the page went quiet are not for a later frame to pay.
    fn recent_ticks(&self, now: Millis) -> Millis {
        if now - self.rested_at < 2.0 * FRAME { self.ticked } else { 0.0 }
    }

    fn reset(&mut self, now: Millis) {
        (self.opened_at, self.rested_at, self.ends_at) = (now, now, now + self.headroom.period());
        (self.spent, self.ticked, self.owed) = (0.0, 0.0, 0.0);
        (self.spare_until, self.unbroken_until) = (NEVER, NEVER);
        (self.has_run, self.is_closed) = (false, false);
        (self.is_painted, self.awaits_paint) = (true, false);
    }
}
