//! A budget that follows the frame, beside a renderer on a simulated display.

use fastrand::Rng;
use framelane::engine::page::{Cause, Ledger, Member, Next, Surroundings, Wish};
use framelane::engine::{Limit, Millis, Queue, StepKind};

use crate::support::{Host, assert_near, framed};

const FRAME: Millis = 1000.0 / 60.0;
const VISIBLE: Surroundings = Surroundings { hidden: false, has_frames: true, own_frames: false };

/// A queue with endless work, alone on its page.
struct Alone {
    queue: Queue,
    member: Member,
    ledger: Ledger,
    next: Next,
}

impl Alone {
    fn new(limit: Limit) -> Self {
        let mut queue = framed();
        queue.frame_budget().limit = limit;
        queue.add_many(0, 1);
        let (member, ledger) = Default::default();
        let mut alone = Self { queue, member, ledger, next: Next::Nothing };
        alone.settle(0.0, Wish::Turn);
        alone
    }

    /// Says whether the slice waits for the frame to be painted.
    fn frame(&mut self, now: Millis, timestamp: Millis) -> bool {
        self.member.note_frame(&mut self.ledger, now, Some(timestamp), VISIBLE);
        self.settle(now, Wish::Turn);
        self.next == Next::Timer
    }

    fn settle(&mut self, now: Millis, wish: Wish) {
        self.next = self.member.settle(&mut self.ledger, &mut self.queue, now, wish);
        self.member.ask_for_frame(&self.ledger);
    }
}

fn auto() -> Alone {
    Alone::new(Limit::Auto)
}

/// Runs a slice of endless work from `now`, and returns when it ended.
fn slice(queue: &mut Alone, now: Millis, cost: impl FnMut() -> Millis) -> Millis {
    slice_by(|time| time, queue, now, cost)
}

/// Turns the true time into what a clock reads.
type Clock = fn(Millis) -> Millis;

fn slice_by(
    clock: Clock,
    alone: &mut Alone,
    mut now: Millis,
    mut cost: impl FnMut() -> Millis,
) -> Millis {
    let began = now;
    let Alone { queue, member, ledger, next } = alone;
    let cause = if *next == Next::Timer { Cause::Timer } else { Cause::Woken };
    member.take_turn(ledger, queue, clock(now), cause);
    while let Some(step) = queue.poll(clock(now)) {
        if step.kind == StepKind::Start {
            now += cost();
            queue.enroll(0).unwrap();
            queue.finish(step.subject);
        }
        assert!(now - began < 100.0, "the slice does not end");
    }
    alone.settle(clock(now), Wish::Turn);
    now
}

/// What a browser does with a refresh that finds the thread busy.
#[derive(Clone, Copy, Debug)]
enum Late {
    /// The frame begins when the thread is free, and is lost only if the next is due by then.
    Delayed,
    /// The frame is lost.
    Skipped,
}

struct Display {
    queue: Alone,
    late: Late,
    clock: Clock,
    /// The least and the most that a task costs.
    costs: (Millis, Millis),
    rng: Rng,
    refresh: Millis,
    now: Millis,
}

#[derive(Debug)]
struct Outcome {
    /// The part of the refreshes that had no frame.
    dropped: f64,
    /// The part of the time not needed for rendering that went to tasks.
    used: f64,
}

impl Display {
    fn new(late: Late, costs: (Millis, Millis)) -> Self {
        Self {
            queue: auto(),
            late,
            clock: |time| time,
            costs,
            rng: Rng::with_seed(1),
            refresh: 0.0,
            now: 0.0,
        }
    }

    fn run(&mut self, hertz: f64, render: Millis, seconds: f64) -> Outcome {
        let (period, (least, most), clock) = (1000.0 / hertz, self.costs, self.clock);
        let (mut refreshes, mut frames, mut worked) = (0.0, 0.0, 0.0);
        while refreshes < hertz * seconds {
            let busy_for = (self.now - self.refresh) / period;
            let passed = match self.late {
                Late::Delayed => busy_for.floor().max(1.0),
                Late::Skipped => busy_for.ceil().max(1.0),
            };
            self.refresh += passed * period;
            let painted = self.now.max(self.refresh) + render;
            assert!(self.queue.frame(clock(painted), clock(self.refresh)));
            self.now = slice_by(clock, &mut self.queue, painted, || {
                least + (most - least) * self.rng.f64()
            });
            worked += self.now - painted;
            refreshes += passed;
            frames += 1.0;
        }
        Outcome { dropped: 1.0 - frames / refreshes, used: worked / refreshes / (period - render) }
    }
}

const MIXED: (Millis, Millis) = (0.1, 2.0);
const SMALL: (Millis, Millis) = (0.1, 0.1);

#[test]
fn spare_time_is_used_and_frames_are_kept_at_every_refresh_rate() {
    let loads: [(f64, &[Millis]); 3] =
        [(60.0, &[4.0, 8.0, 11.0, 13.5]), (120.0, &[2.0, 4.0, 5.5]), (144.0, &[2.0, 4.0])];
    for (hertz, renders) in loads {
        for &render in renders {
            for (late, costs, enough) in [(Late::Delayed, MIXED, 0.75), (Late::Skipped, SMALL, 0.9)]
            {
                let outcome = Display::new(late, costs).run(hertz, render, 10.0);
                let case = format!("{hertz} Hz, render {render}, {late:?}: {outcome:?}");
                assert!(outcome.dropped <= 0.01 && outcome.used >= enough, "{case}");
            }
        }
    }
}

#[test]
fn frames_are_kept_on_a_clock_that_steps_by_a_millisecond() {
    for hertz in [60.0, 120.0, 144.0] {
        let mut display = Display { clock: f64::floor, ..Display::new(Late::Delayed, MIXED) };
        let outcome = display.run(hertz, 3.0, 10.0);
        assert!(outcome.dropped <= 0.01 && outcome.used >= 0.75, "{hertz} Hz: {outcome:?}");
    }
}

#[test]
fn a_change_of_refresh_rate_is_followed_within_four_seconds() {
    let rates = [60.0, 120.0, 144.0];
    for (from, to) in rates.into_iter().flat_map(|from| rates.map(|to| (from, to))) {
        for late in [Late::Delayed, Late::Skipped] {
            for before in [2.0, 2.5, 3.05] {
                let mut display = Display::new(late, SMALL);
                display.run(from, 3.0, before);
                display.run(to, 3.0, 4.0);
                let outcome = display.run(to, 3.0, 3.0);
                let case = format!("{from} to {to} Hz, {late:?}: {outcome:?}");
                assert!(outcome.dropped <= 0.01 && outcome.used >= 0.9, "{case}");
            }
        }
    }
}

#[test]
fn work_advances_when_rendering_takes_the_whole_frame() {
    let mut queue = auto();
    for frame in 0..200 {
        let timestamp = f64::from(frame) * 50.0;
        queue.frame(timestamp + 45.0, timestamp);
        slice(&mut queue, timestamp + 45.0, || 0.1);
    }
    assert_eq!(queue.queue.frame_budget().stats.tasks, 200);
}

/// Until a frame is missed, a slice also fills the time that a browser takes to begin the next.
const LAGGED: f64 = 1.0 + 1.0 / 32.0;
const FULL: Millis = FRAME * LAGGED;

/// Frames at chosen intervals, each giving the time that its slice was allowed.
struct Frames {
    queue: Alone,
    now: Millis,
    cost: Millis,
}

impl Frames {
    const GRAIN: Millis = 1.0 / 64.0;

    /// Past the short slices that a run begins with.
    fn steady() -> Self {
        let mut frames = Self { queue: auto(), now: 5000.0, cost: Self::GRAIN };
        frames.expect(&[(FRAME, 0.4 * FRAME), (FRAME, 0.4 * FRAME), (FRAME, FULL)]);
        frames
    }

    /// The same, with steps that all take `cost`.
    fn of_steps(cost: Millis) -> Self {
        let mut frames = Self { queue: auto(), now: 5000.0, cost };
        (0..3).for_each(|_| _ = frames.next(FRAME));
        frames
    }

    fn next(&mut self, interval: Millis) -> Millis {
        self.now += interval;
        self.queue.frame(self.now, self.now);
        slice(&mut self.queue, self.now, || self.cost) - self.now
    }

    #[track_caller]
    fn expect(&mut self, intervals_and_slices: &[(Millis, Millis)]) {
        for &(interval, expected) in intervals_and_slices {
            let length = self.next(interval);
            assert!((length - expected).abs() <= 1.5 * Self::GRAIN, "{length} is not {expected}");
        }
    }
}

#[test]
fn missed_frames_widen_a_margin_that_then_wears_off() {
    let mut frames = Frames::steady();
    frames.expect(&[(1.49 * FRAME, FULL)]);
    frames.expect(&[0.5, 1.5, 3.5, 7.5, 12.5, 12.5].map(|margin| (1.51 * FRAME, FRAME - margin)));
    frames.expect(&[(FRAME, FRAME - 12.5 * 0.95), (FRAME, FRAME - 12.5 * 0.95 * 0.95)]);
}

#[test]
fn a_last_step_may_run_an_eighth_of_a_frame_late() {
    // A frame and an eighth are six steps of 3.125 ms.
    Frames::of_steps(3.12).expect(&[(FRAME, 6.0 * 3.12)]);
    Frames::of_steps(3.13).expect(&[(FRAME, 5.0 * 3.13)]);
}

#[test]
fn no_step_runs_late_for_six_hundred_frames_after_a_missed_one() {
    let mut frames = Frames::of_steps(3.0);
    frames.expect(&[(2.0 * FRAME, 15.0)]);
    assert_eq!((1..1000).find(|_| frames.next(FRAME) > FRAME), Some(600));
}

#[test]
fn twelve_missed_frames_in_a_row_are_a_slower_display() {
    let mut frames = Frames::steady();
    for _ in 0..2 {
        frames.next(FRAME);
        assert!((0..11).all(|_| frames.next(30.0) < FRAME));
    }
    frames.expect(&[(30.0, 30.0), (30.0, 30.0)]);
}

#[test]
fn one_short_interval_is_a_late_frame_and_two_are_a_faster_display() {
    Frames::steady().expect(&[(8.0, FULL), (FRAME, FULL), (8.0, FULL), (7.0, 8.0 * LAGGED)]);
}

#[test]
fn two_slices_in_ninety_are_short_so_that_a_faster_display_shows() {
    let mut frames = Frames::steady();
    let short: Vec<_> = (3..200).filter(|_| frames.next(FRAME) < 10.0).collect();
    assert_eq!(short, [90, 91, 180, 181]);
}

#[test]
fn a_slice_is_at_most_two_common_frames_however_slow_the_display() {
    let mut frames = Frames::steady();
    let longest = (0..400).map(|_| frames.next(45.0)).fold(0.0, f64::max);
    assert!((33.0..=2.0 * FULL + Frames::GRAIN).contains(&longest), "{longest}");
}

#[test]
fn the_gap_after_an_interruption_is_not_a_missed_frame() {
    let mut frames = Frames::steady();
    frames.queue.settle(frames.now + 20.0, Wish::Nothing);
    frames.queue.settle(frames.now + 890.0, Wish::Turn);
    frames.expect(&[(900.0, FULL)]);
}

#[test]
fn a_repeated_timestamp_teaches_nothing() {
    Frames::steady().expect(&[(0.0, FULL), (0.0, FULL), (0.0, FULL)]);
}

#[test]
fn a_frame_counts_from_its_timestamp_if_that_is_past_and_on_our_clock() {
    let cases = [(-2.0, -2.0), (0.5, 0.0), (-1000.0, 0.0), (1e12, 0.0), (f64::NAN, 0.0)];
    for (offset, counted_from) in cases {
        let mut queue = auto();
        queue.frame(5000.0, 5000.0 + offset);
        assert_near(slice(&mut queue, 5000.0, || 0.5), 5007.0 + counted_from);
    }
}

#[test]
fn when_no_slice_came_between_two_frames_one_step_runs_in_the_second() {
    let mut queue = auto();
    assert!(queue.frame(0.0, 0.0));
    assert!(!queue.frame(FRAME, FRAME));
    assert_near(slice(&mut queue, FRAME, || 0.5), FRAME + 0.5);
    assert!(queue.frame(2.0 * FRAME, 2.0 * FRAME));
}

#[test]
fn a_slice_outside_a_frame_has_the_default_limit() {
    let mut queue = auto();
    queue.member.note_frame(&mut queue.ledger, 100.0, None, VISIBLE);
    assert_near(slice(&mut queue, 100.0, || 0.5), 103.0);
}

#[test]
fn a_fixed_limit_does_not_wait_for_the_paint() {
    assert!(!Alone::new(Limit::Fixed(3.0)).frame(0.0, 0.0));
}

#[test]
fn the_rest_of_a_frame_with_a_short_slice_is_used_in_pieces() {
    let mut queue = auto();
    queue.frame(5000.0, 5000.0);
    let mut ends = vec![5000.0];
    while queue.next == Next::Timer {
        ends.push(slice(&mut queue, ends[ends.len() - 1], || 0.5));
    }
    assert_eq!(ends[1..], [5007.0, 5009.0, 5011.0, 5013.0, 5015.0, 5017.0]);
}

#[test]
fn on_an_idle_page_work_starts_at_once_and_goes_on_in_pieces_for_one_frame() {
    let mut queue = auto();
    queue.settle(4000.0, Wish::Nothing);
    queue.settle(5000.0, Wish::EarlyTurn);
    assert_eq!(queue.next, Next::Wake(queue.member.id()));
    let mut now = slice(&mut queue, 5000.0, || 0.5);
    assert_near(now, 5002.0);
    while queue.next == Next::Timer {
        now = slice(&mut queue, now, || 0.5);
    }
    assert_near(now, 5017.0);
}
