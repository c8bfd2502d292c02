//! The frame budget of one queue: how long its slice lasts.
//!
//! A slice is made of one or more _turns_, between which other queues may have theirs. `choice` says
//! whose step is next within a turn, and `measure` what a step took.

mod choice;
mod measure;

use alloc::vec;
use alloc::vec::Vec;

use super::Span;
use super::coarse_clock::CoarseClock;
use super::load::Load;
use crate::engine::backlog::Lane;
use crate::engine::{LaneId, Millis, NEVER, larger, smaller};

pub use measure::Stats;

/// How long a lane may be passed over, unless the application says otherwise.
const DEFAULT_MAX_WAIT: Millis = 1000.0;

/// More awaited tasks than any frame has time for. A fake clock, which stands still, sets no end.
const MOST_LINGERS: u32 = 50_000;

/// How a lane compares with those of other queues: 0 is critical, and 3 is idle.
pub type Urgency = u32;

/// That of a lane which has not been given one.
const NORMAL_URGENCY: Urgency = 2;

/// The most time that a slice may take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    /// This long, in all its turns.
    Fixed(Millis),
    /// What the frame has to spare.
    Auto,
}

/// What the other queues of a page leave to one turn.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    pub span: Span,
    /// The turn ends before a step that is less urgent than this.
    pub rival: Urgency,
    /// No step has run in this frame. The first always may, or an oversized task would wait for ever.
    pub is_first: bool,
    /// Whether a queue that the others pass over may have a step that it is owed.
    pub pays_debts: bool,
}

/// How a turn went.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    pub length: Millis,
    pub has_run: bool,
}

#[derive(Clone)]
struct LaneRecord {
    urgency: Urgency,
    /// What a step is expected to take.
    estimate: Option<Millis>,
    /// Since when the lane has had a line and no turn of its own.
    passed_over_since: Millis,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    /// The highest lane has had no step in this frame.
    Fresh,
    /// Lanes that have been passed over for too long may still be owed a step.
    AntiStarvation,
    /// Steps run while they fit.
    Filling,
    Spent,
}

/// The pace of a frame queue.
pub struct Budget {
    /// Applies from the next frame on.
    pub limit: Limit,
    /// A lane passed over for this long is owed a step.
    pub max_wait: Millis,
    /// What has been run so far.
    pub stats: Stats,
    lanes: Vec<LaneRecord>,
    load: Load,
    coarse_clock: CoarseClock,

    // The slice.
    /// `NEVER` where only the share bounds it.
    length: Millis,
    /// What its earlier turns took.
    used: Millis,
    /// Where it would have started, had it not been interrupted.
    start: Millis,
    has_run: bool,
    is_fresh: bool,
    lingers: u32,
    /// Lanes above this one have had any step that they were owed.
    owed_from: usize,
    /// A lane whose owed step was too heavy for the last frame, and is the first of the next.
    put_off: Option<usize>,

    // The turn.
    share: Share,
    phase: Phase,
    turn_has_run: bool,
    /// Whether a step has run since the turn last waited for the code that awaits it.
    may_linger: bool,
    is_tick: bool,
    /// The lane and the start of the step under way.
    step: Option<(LaneId, Millis)>,
    /// A lane whose steps are too quick for the clock. Until that moves, they need no accounting.
    instant_lane: Option<usize>,
}

impl Budget {
    /// The limit that leaves most of a frame to the renderer, even at 120 Hz.
    pub const DEFAULT_LIMIT: Millis = 3.0;

    pub(in crate::engine) fn new(lanes: usize) -> Self {
        let record =
            LaneRecord { urgency: NORMAL_URGENCY, estimate: None, passed_over_since: NEVER };
        Self {
            limit: Limit::Fixed(Self::DEFAULT_LIMIT),
            max_wait: DEFAULT_MAX_WAIT,
            stats: Stats::default(),
            lanes: vec![record; lanes],
            load: Load::default(),
            coarse_clock: CoarseClock::default(),
            length: 0.0,
            used: 0.0,
            start: 0.0,
            has_run: false,
            is_fresh: false,
            lingers: 0,
            owed_from: 0,
            put_off: None,
            share: Share {
                span: Span::NONE,
                rival: Urgency::MAX,
                is_first: false,
                pays_debts: false,
            },
            phase: Phase::Spent,
            turn_has_run: false,
            may_linger: false,
            is_tick: false,
            step: None,
            instant_lane: None,
        }
    }

    /// Says how a lane compares with those of other queues.
    pub fn set_urgency(&mut self, lane: LaneId, urgency: Urgency) {
        self.lanes[usize::from(lane)].urgency = urgency;
    }

    /// Limits the weight of the steps in one frame.
    pub fn set_weight_limit(&mut self, limit: f64) {
        self.load.limit = limit;
    }

    /// Moves the slice so that the step under way starts at `now`: the time between was not ours.
    pub fn skip_to(&mut self, now: Millis) {
        if let Some((_, started)) = &mut self.step {
            self.start += now - *started;
            self.share.span.shift(now - *started);
            *started = now;
        }
    }

    /// The limit, unless it is what the frame has to spare. A coarse clock could not tell that.
    pub(in crate::engine) fn fixed_limit(&self) -> Option<Millis> {
        match self.limit {
            Limit::Fixed(limit) => Some(limit),
            Limit::Auto => self.coarse_clock.is_in_use().then_some(Self::DEFAULT_LIMIT),
        }
    }

    /// Opens a slice of one turn that shares with no one.
    pub(in crate::engine) fn tick(&mut self, now: Millis, length: Option<Millis>, lanes: &[Lane]) {
        self.begin_slice(now, lanes);
        self.length = length.or(self.fixed_limit()).unwrap_or(Self::DEFAULT_LIMIT);
        self.begin_turn(
            now,
            Share {
                span: Span::until(NEVER),
                rival: Urgency::MAX,
                is_first: true,
                pays_debts: true,
            },
        );
        self.is_tick = true;
    }

    pub(in crate::engine) fn begin_slice(&mut self, now: Millis, lanes: &[Lane]) {
        self.coarse_clock.note(now);
        self.length = self.fixed_limit().unwrap_or(NEVER);
        (self.used, self.has_run, self.is_fresh, self.owed_from) = (0.0, false, true, 0);
        self.lingers = 0;
        self.load.empty();
        for (record, lane) in self.lanes.iter_mut().zip(lanes) {
            record.passed_over_since =
                if lane.has_line() { smaller(record.passed_over_since, now) } else { NEVER };
        }
    }

    pub(in crate::engine) fn begin_turn(&mut self, now: Millis, share: Share) {
        self.start = now - self.used;
        self.share =
            Share { span: share.span.within(Span::fixed(self.start, self.length)), ..share };
        self.phase = if self.is_fresh { Phase::Fresh } else { Phase::Filling };
        (self.turn_has_run, self.may_linger, self.is_tick) = (false, false, false);
        (self.step, self.instant_lane) = (None, None);
    }

    /// Another queue has work that is this urgent.
    pub(in crate::engine) fn set_rival(&mut self, rival: Urgency) {
        self.share.rival = rival;
        self.instant_lane = None;
    }

    /// A tick stays open for what it has set going, since no other turn would come for that.
    pub(in crate::engine) fn end_turn(&mut self, now: Millis) -> Turn {
        let length = larger(now - self.start - self.used, 0.0);
        self.used += length;
        if !self.is_tick {
            (self.phase, self.instant_lane) = (Phase::Spent, None);
        }
        Turn { length, has_run: self.turn_has_run }
    }

    /// Whether a turn that has run out of work should wait a moment for more, from the code that
    /// awaited its tasks. It says so once after each run of steps.
    pub(in crate::engine) fn take_linger(&mut self) -> bool {
        let lingers =
            core::mem::take(&mut self.may_linger) && self.phase == Phase::Filling && !self.is_tick;
        self.lingers += u32::from(lingers);
        if self.lingers == MOST_LINGERS {
            (self.length, self.share.span) = (0.0, Span::NONE);
        }
        lingers
    }

    /// Nothing more is to be run for now. What turns up later gets only the time that is left.
    pub(in crate::engine) fn rest(&mut self, now: Millis) {
        self.measure_step(now);
        // Even an endless slice must not stay open into later frames.
        let span = &mut self.share.span;
        span.last_start = smaller(span.last_start, now + Self::DEFAULT_LIMIT);
        self.phase = match self.phase {
            Phase::Fresh | Phase::Spent => Phase::Spent,
            Phase::AntiStarvation | Phase::Filling => Phase::Filling,
        };
    }

    /// No lane has a line, so none is being passed over.
    pub(in crate::engine) fn forget_waits(&mut self) {
        self.lanes.iter_mut().for_each(|record| record.passed_over_since = NEVER);
    }
}
