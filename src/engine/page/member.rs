//! One queue's dealings with the ledger.

use super::ledger::Claim;
use super::{Ledger, MemberId, Surroundings};
use crate::engine::pace::{Share, Span};
use crate::engine::{Millis, Queue, Urgency};

/// What has brought a turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    /// A frame, or the timer that stands in for one.
    Frame,
    /// [`Next::Wake`].
    Woken,
    /// [`Next::Timer`].
    Timer,
}

/// Whether a queue has a claim to make.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wish {
    /// It has no work, or does not wait for frames at present.
    Nothing,
    /// It has work, which waits for its source to give a first frame.
    Turn,
    /// It has work. With an automatic limit, that need not wait for a first frame.
    EarlyTurn,
}

/// What the host has to do for the next turn to come, besides asking for a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Next {
    /// The rest of this frame goes unused, or someone else sees to it.
    Nothing,
    /// Call that member back in a microtask. It may be this one.
    Wake(MemberId),
    /// Call this one back once the event loop has turned.
    Timer,
    /// That member is in its turn, and has to [`note_rivals`](Member::note_rivals) now.
    Warn(MemberId),
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Turn {
    #[default]
    None,
    /// The queue's claim is the best.
    Own,
    /// It may run only what it is owed for having been passed over.
    Owed,
    Tick,
}

/// What one queue remembers between its readings of the ledger.
#[derive(Default)]
pub struct Member {
    /// 0 until it has made a claim.
    id: MemberId,
    served: f64,
    /// The number of the frame in which it asked for the next.
    asked_in: f64,
    /// That of the frame which its budget is counting.
    counting: Option<f64>,
    turn: Turn,
    /// Work in a lane above this one calls for [`settle`](Self::settle).
    settled_lane: usize,
}

impl Member {
    /// What the others know it by.
    pub fn id(&self) -> MemberId {
        self.id
    }

    /// Whether a turn is to be ended, or the claim understates what waits.
    #[inline(always)]
    pub fn is_unsettled(&self, queue: &Queue) -> bool {
        queue.highest_possible_lane() < self.settled_lane
    }

    /// The host is asking for a frame.
    pub fn ask_for_frame(&mut self, ledger: &Ledger) {
        self.asked_in = ledger.frame.number;
    }

    /// That frame has come, or without a `timestamp`, has been given up on.
    pub fn note_frame(
        &mut self,
        ledger: &mut Ledger,
        now: Millis,
        timestamp: Option<Millis>,
        around: Surroundings,
    ) {
        // Timestamps may repeat, or differ within one frame. But a frame that another member has
        // opened since this one asked is nearly always the one that it asked for.
        let frame = &mut ledger.frame;
        if self.asked_in == frame.number || timestamp.is_some_and(|time| frame.is_before(time)) {
            frame.open(now, timestamp);
            ledger.cadence = ledger.cadence.after_turn(now, around, timestamp.is_some());
            ledger.claims.iter_mut().for_each(|claim| claim.has_turn = false);
            ledger.reopen();
        }
    }

    /// Opens a turn. Poll the queue, and then [`settle`](Self::settle).
    pub fn take_turn(&mut self, ledger: &mut Ledger, queue: &mut Queue, now: Millis, cause: Cause) {
        self.end_turn(ledger, queue, now);
        if ledger.claim(self.id).is_none() {
            return;
        }
        let frame = &mut ledger.frame;
        let is_late = cause == Cause::Timer && !frame.awaits_paint;
        if cause == Cause::Woken {
            frame.charge_gap(now);
        } else if cause == Cause::Timer && !frame.is_painted {
            (frame.is_painted, frame.awaits_paint) = (true, false);
            ledger.reopen();
        }
        if self.counting.replace(ledger.frame.number) != Some(ledger.frame.number) {
            queue.begin_slice(now);
        }
        let Some(claim) = self.renew(ledger, queue) else { return };
        let is_chosen = ledger.other_with_turn(self.id).is_none()
            && ledger.best(None).is_some_and(|best| best.id == self.id)
            && (ledger.frame.is_painted || !claim.is_auto);
        let mut span = if is_chosen { ledger.span(&claim, now) } else { Span::NONE };
        if is_late && !claim.is_auto {
            span = span.within(ledger.frame.remainder());
        }
        let pays_debts = ledger.frame.pays_debts();
        let is_first = is_chosen && !ledger.frame.has_run;
        if let (Some(budget), rival) = (queue.budget(), self.rival(ledger)) {
            budget.begin_turn(now, Share { span, rival, is_first, pays_debts });
        }
        if let Some(claim) = ledger.claim(self.id) {
            claim.has_turn = is_chosen;
        }
        self.turn = if is_chosen { Turn::Own } else { Turn::Owed };
        self.settled_lane = usize::MAX;
    }

    /// Opens a turn whatever the others have taken or claim. They pay for it afterwards.
    pub fn tick(&mut self, queue: &mut Queue, now: Millis, length: Option<Millis>) {
        queue.tick(now, length);
        (self.turn, self.settled_lane) = (Turn::Tick, usize::MAX);
    }

    /// Another member has made a claim, which may cut this one's turn short.
    pub fn note_rivals(&self, ledger: &Ledger, queue: &mut Queue) {
        if let (Some(budget), Turn::Own) = (queue.budget(), self.turn) {
            budget.set_rival(self.rival(ledger));
        }
    }

    /// Ends any turn, and makes or withdraws the queue's claim.
    pub fn settle(
        &mut self,
        ledger: &mut Ledger,
        queue: &mut Queue,
        now: Millis,
        wish: Wish,
    ) -> Next {
        let has_next_piece = self.end_turn(ledger, queue, now);
        let had_claim = ledger.claim(self.id).is_some();
        let claim = if wish == Wish::Nothing { None } else { self.renew(ledger, queue) };
        match claim {
            None => {
                ledger.withdraw(self.id);
                self.settled_lane = 0;
            }
            Some(claim) if !had_claim && wish == Wish::EarlyTurn => {
                self.arrive(ledger, &claim, now)
            }
            _ => {}
        }
        match ledger.other_with_turn(self.id) {
            Some(other) if claim.is_some() => Next::Warn(other),
            None if has_next_piece && claim.is_some() => Next::Timer,
            None => self.pass_on(ledger, now),
            _ => Next::Nothing,
        }
    }

    /// Ends any turn, and charges the frame for it. Says whether it stopped only to let the event
    /// loop turn.
    pub fn end_turn(&mut self, ledger: &mut Ledger, queue: &mut Queue, now: Millis) -> bool {
        let kind = core::mem::take(&mut self.turn);
        let top = queue.lane_in_turn();
        let Some(budget) = queue.budget().filter(|_| kind != Turn::None) else { return false };
        let turn = budget.end_turn(now);
        if kind == Turn::Tick {
            ledger.frame.charge_tick(turn.length, now);
        } else {
            ledger.frame.charge(turn.length, now);
        }
        if kind == Turn::Own && turn.has_run {
            self.served = ledger.next_serial();
            ledger.frame.has_run = true;
        } else if kind == Turn::Owed && turn.has_run {
            ledger.frame.owed += turn.length;
        }
        let has_pieces_left = turn.has_run && ledger.frame.has_pieces_left(now);
        let Some(claim) = ledger.claim(self.id) else { return false };
        claim.has_turn = false;
        if kind != Turn::Own || top.is_none_or(|top| budget.is_outranked(top)) {
            return false;
        }
        let is_out_of_time = !budget.is_fully_loaded();
        let has_next_piece = is_out_of_time && claim.is_auto && has_pieces_left;
        claim.is_done = !has_next_piece;
        // As within one queue, less urgent work does not get the time that a step did not fit in.
        let claim = *claim;
        ledger.frame.is_closed |=
            claim.is_done && is_out_of_time && ledger.has_highest_limit(&claim);
        has_next_piece
    }

    /// Leaves a ledger for good.
    pub fn leave(&mut self, ledger: &mut Ledger) {
        ledger.withdraw(self.id);
        *self = Self { turn: self.turn, ..Self::default() };
    }

    /// Work has come to a visible page.
    fn arrive(&mut self, ledger: &mut Ledger, claim: &Claim, now: Millis) {
        if ledger.claims.len() == 1 {
            ledger.cadence.restart(now);
        }
        let frame = &mut ledger.frame;
        if claim.is_auto && !frame.is_under_way(now) && !frame.follows_a_turn(now) {
            frame.open_early(now);
            ledger.reopen();
            self.counting = None;
        }
    }

    fn pass_on(&self, ledger: &mut Ledger, now: Millis) -> Next {
        let Some(best) = ledger.best(None) else { return Next::Nothing };
        let (is_own, frame) = (best.id == self.id, &ledger.frame);
        let is_near = frame.follows_a_turn(now);
        if is_own && best.is_auto && !frame.is_painted && (is_near || frame.is_under_way(now)) {
            ledger.frame.awaits_paint = true;
            Next::Timer
        } else if is_near {
            if let Some(claim) = ledger.claim(best.id) {
                claim.has_turn = true;
            }
            Next::Wake(best.id)
        } else if is_own && frame.is_under_way(now) && ledger.span(&best, now).fits(now, 0.0) {
            // Whether the time since the last turn was idle cannot be told, so it is not charged.
            // But then the event loop has to turn first, or such work could keep the thread.
            Next::Timer
        } else {
            Next::Nothing
        }
    }

    /// Brings its claim up to date, if it has work.
    fn renew(&mut self, ledger: &mut Ledger, queue: &mut Queue) -> Option<Claim> {
        let lane = queue.lane_in_turn()?;
        let budget = queue.budget()?;
        if self.id == 0.0 {
            self.id = ledger.next_serial();
        }
        if ledger.claim(self.id).is_none() {
            ledger.claims.push(Claim { id: self.id, ..Claim::default() });
        }
        let (limit, renewed) = (budget.fixed_limit(), ledger.frame.number);
        let claim = ledger.claim(self.id)?;
        *claim = Claim {
            urgency: budget.urgency(lane),
            is_auto: limit.is_none(),
            limit: limit.unwrap_or(0.0),
            served: self.served,
            renewed,
            ..*claim
        };
        self.settled_lane = lane;
        Some(*claim)
    }

    fn rival(&self, ledger: &Ledger) -> Urgency {
        ledger.best(Some(self.id)).map_or(Urgency::MAX, |claim| claim.urgency)
    }
}
