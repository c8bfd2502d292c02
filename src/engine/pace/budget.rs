//! The frame budget: how long a slice lasts, and whose turn it is within one.

use alloc::vec;
use alloc::vec::Vec;

use super::headroom::Headroom;
use crate::engine::backlog::Lane;
use crate::engine::{LaneId, Millis, NEVER, larger};

/// The weight of the newest sample in a lane's estimate. A quarter follows a change of workload
/// within a slice, and still averages out the 0s and 1s of a 1 ms clock.
const SMOOTHING: f64 = 0.25;

/// The coarsest clock step among browsers. A step measured at this may have taken no time at all.
const CLOCK_STEP: Millis = 1.0;

/// Asking for the next frame takes part of a slice too, and a clock may be a step behind.
const WIND_DOWN: Millis = 0.3;

/// An estimate below this counts as 0, which a run of zeros would otherwise never reach.
const NEGLIGIBLE: Millis = 0.001;

/// How long a lane may be passed over, unless the application says otherwise.
const DEFAULT_MAX_WAIT: Millis = 1000.0;

/// The most time that a slice may take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    /// This long, from the start of the slice.
    Fixed(Millis),
    /// What the frame has to spare.
    Auto,
}

/// Running totals of a frame queue.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stats {
    /// Slices that ran something.
    pub frames: u64,
    /// Attempts started.
    pub tasks: u64,
    /// Steps that alone took longer than the budget.
    pub overruns: u64,
    /// The length of the latest slice.
    pub last_slice: Millis,
    /// The length of the longest.
    pub longest_slice: Millis,
    /// The length of the latest step.
    pub last_step: Millis,
}

#[derive(Clone)]
struct LaneRecord {
    /// What a step is expected to take.
    estimate: Option<Millis>,
    /// Since when the lane has had a line and no turn of its own.
    passed_over_since: Millis,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    /// No step has run. The first always may, or an oversized task would wait for ever.
    Fresh,
    /// Lanes from this one down may still be owed a turn for having been passed over.
    AntiStarvation(usize),
    /// Steps run while they fit.
    Filling,
    Spent,
}

/// The pace of a frame queue.
pub struct Budget {
    /// Applies from the next slice on.
    pub limit: Limit,
    /// A lane passed over for this long gets one turn in every slice.
    pub max_wait: Millis,
    /// What has been run so far.
    pub stats: Stats,
    lanes: Vec<LaneRecord>,
    headroom: Headroom,
    spare_until: Option<Millis>,
    phase: Phase,
    start: Millis,
    /// No step starts from this time on.
    last_start: Millis,
    /// Nor does one that is expected to end after this.
    deadline: Millis,
    /// The lane and the start of the step under way.
    step: Option<(LaneId, Millis)>,
    /// A lane whose steps are too quick for the clock. Until that moves, they need no accounting.
    instant_lane: Option<usize>,
}

impl Budget {
    /// The limit that leaves most of a frame to the renderer, even at 120 Hz.
    pub const DEFAULT_LIMIT: Millis = 3.0;

    pub(in crate::engine) fn new(lanes: usize) -> Self {
        let record = LaneRecord { estimate: None, passed_over_since: NEVER };
        Self {
            limit: Limit::Fixed(Self::DEFAULT_LIMIT),
            max_wait: DEFAULT_MAX_WAIT,
            stats: Stats::default(),
            lanes: vec![record; lanes],
            headroom: Headroom::new(),
            spare_until: None,
            phase: Phase::Spent,
            start: 0.0,
            last_start: 0.0,
            deadline: 0.0,
            step: None,
            instant_lane: None,
        }
    }

    /// Notes a frame, and says whether its slice should wait until it has been painted.
    pub fn frame(&mut self, now: Millis, timestamp: Millis) -> bool {
        if self.limit != Limit::Auto {
            return false;
        }
        // A source of the application's own may count from anywhere, or give no time at all.
        let on_our_clock = (now - timestamp).abs() < 1000.0;
        let start = if on_our_clock { timestamp.min(now) } else { now };
        // If the last frame never reached its slice, there is no spare time: run one step now.
        let starved = self.spare_until.is_some();
        let spare_until = self.headroom.frame(start);
        self.spare_until = Some(if starved { now } else { spare_until });
        !starved
    }

    pub(in crate::engine) fn begin(&mut self, now: Millis, length: Option<Millis>, lanes: &[Lane]) {
        let fixed = |length: Millis| (now + length - (length / 10.0).min(WIND_DOWN), now + length);
        (self.last_start, self.deadline) = match (length, self.limit, self.spare_until.take()) {
            (Some(length), ..) | (None, Limit::Fixed(length), _) => fixed(length),
            (None, Limit::Auto, Some(until)) => (until, until + self.headroom.slack()),
            (None, Limit::Auto, None) => fixed(Self::DEFAULT_LIMIT),
        };
        self.start = now;
        self.phase = Phase::Fresh;
        self.step = None;
        self.instant_lane = None;
        for (record, lane) in self.lanes.iter_mut().zip(lanes) {
            record.passed_over_since =
                if lane.has_line() { record.passed_over_since.min(now) } else { NEVER };
        }
    }

    /// Moves the slice so that the step under way starts at `now`: the time between was not ours.
    pub fn skip_to(&mut self, now: Millis) {
        if let Some((_, started)) = &mut self.step {
            self.start += now - *started;
            self.last_start += now - *started;
            self.deadline += now - *started;
            *started = now;
        }
    }

    /// No lane has a line, so none is being passed over.
    pub(in crate::engine) fn forget_waits(&mut self) {
        self.lanes.iter_mut().for_each(|record| record.passed_over_since = NEVER);
    }

    /// Frames are no longer being asked for.
    pub fn interrupt(&mut self) {
        self.headroom.interrupt();
        self.spare_until = None;
    }

    /// Gives the next step to a lane, `top` being the highest with a line, or ends the slice.
    #[inline(always)]
    pub(in crate::engine) fn grant(
        &mut self,
        now: Millis,
        top: usize,
        lanes: &[Lane],
    ) -> Option<usize> {
        if self.instant_lane == Some(top) { Some(top) } else { self.choose_lane(now, top, lanes) }
    }

    #[inline(never)]
    fn choose_lane(&mut self, now: Millis, top: usize, lanes: &[Lane]) -> Option<usize> {
        self.instant_lane = None;
        self.step = None;
        if let Phase::AntiStarvation(from) = self.phase {
            let is_owed = |&lane: &usize| {
                now - self.lanes[lane].passed_over_since >= self.max_wait && lanes[lane].has_line()
            };
            if let Some(owed) = (from..lanes.len()).find(is_owed) {
                self.phase = Phase::AntiStarvation(owed + 1);
                self.step = Some((owed as LaneId, now));
                return Some(owed);
            }
            self.phase = Phase::Filling;
        }

        let record = &mut self.lanes[top];
        let fits = now < self.last_start && now + record.estimate.unwrap_or(0.0) <= self.deadline;
        match self.phase {
            Phase::Fresh => {
                self.phase = Phase::AntiStarvation(top + 1);
                self.stats.frames += 1;
            }
            Phase::Filling if fits && now >= self.start => {
                self.instant_lane = (record.estimate == Some(0.0)).then_some(top);
            }
            phase => {
                // A lane that gets no turn gets no new sample, so its estimate has to wear off.
                if phase == Phase::Filling
                    && record.passed_over_since < NEVER
                    && now < self.last_start
                {
                    record.estimate = record.estimate.map(|estimate| estimate * (1.0 - SMOOTHING));
                }
                self.phase = Phase::Spent;
                return None;
            }
        }
        record.passed_over_since = NEVER;
        self.step = Some((top as LaneId, now));
        Some(top)
    }

    /// Nothing more is to be run for now. What turns up later gets only the time that is left.
    pub(in crate::engine) fn rest(&mut self, now: Millis) {
        self.measure_step(now);
        // Even an endless slice must not stay open into later frames.
        self.last_start = self.last_start.min(now + Self::DEFAULT_LIMIT);
        self.phase = match self.phase {
            Phase::Fresh | Phase::Spent => Phase::Spent,
            Phase::AntiStarvation(_) | Phase::Filling => Phase::Filling,
        };
    }

    /// Measures the step under way, if there is one, and says whether it overran.
    #[inline(always)]
    pub(in crate::engine) fn end_step(&mut self, now: Millis) -> bool {
        !self.was_instant(now) && self.measure_step(now)
    }

    /// Whether the step under way was as quick as expected, so that its lane may go on.
    #[inline(always)]
    pub(in crate::engine) fn was_instant(&self, now: Millis) -> bool {
        self.instant_lane.is_some() && self.step.is_some_and(|(_, started)| started == now)
    }

    #[inline(never)]
    fn measure_step(&mut self, now: Millis) -> bool {
        self.instant_lane = None;
        let Some((lane, started)) = self.step.take() else {
            return false;
        };
        let took = larger(now - started, 0.0);
        let allowed = match self.limit {
            Limit::Fixed(limit) => limit,
            Limit::Auto => Self::DEFAULT_LIMIT,
        };
        let allowed = larger(larger(allowed, self.deadline - self.start), CLOCK_STEP);
        let overran = took > allowed;

        // One huge step says little about the next, so it counts as no more than a full slice.
        let sample = if overran { allowed } else { took };
        let estimate = self.lanes[usize::from(lane)].estimate.get_or_insert(sample);
        *estimate += (sample - *estimate) * SMOOTHING;
        if *estimate < NEGLIGIBLE {
            *estimate = 0.0;
        }

        self.stats.last_step = took;
        self.stats.last_slice = larger(now - self.start, 0.0);
        self.stats.longest_slice = larger(self.stats.longest_slice, self.stats.last_slice);
        self.stats.overruns += u64::from(overran);
        overran
    }
}
