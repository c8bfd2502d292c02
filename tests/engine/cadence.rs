//! Turns where frames are throttled or missing.

use framelane::engine::page::{Cadence, Surroundings};
use framelane::engine::{Millis, NEVER};

use crate::support::assert_near;

const FRAME: Millis = 1000.0 / 60.0;
const VISIBLE: Surroundings = Surroundings { hidden: false, has_frames: true, own_frames: false };
const HIDDEN: Surroundings = Surroundings { hidden: true, ..VISIBLE };

/// The times of 3 ms turns in a page without frames, whose timers fire only on multiples of `throttle`.
fn unseen_turns(
    around: Surroundings,
    from: Millis,
    until: Millis,
    throttle: Millis,
) -> Vec<Millis> {
    let mut cadence = Cadence::default().after_turn(from, VISIBLE, true);
    let (mut now, mut turns) = (from, Vec::new());
    while now < until {
        let timeout = cadence.frame_timeout(now, around);
        if timeout > 0.0 {
            now = ((now + timeout) / throttle).ceil() * throttle;
        }
        cadence = cadence.after_turn(now, around, false);
        turns.push(now);
        now += 3.0;
    }
    turns
}

#[test]
fn a_page_without_frames_gets_about_sixty_turns_a_second_however_its_timers_are_throttled() {
    for throttle in [1.0, 4.0, 667.0, 1000.0] {
        for around in [HIDDEN, VISIBLE] {
            let per_second = unseen_turns(around, 5000.0, 65_000.0, throttle).len() as f64 / 60.0;
            assert!(
                (58.0..=61.0).contains(&per_second),
                "{per_second} with timers of {throttle} ms"
            );
        }
    }
}

#[test]
fn no_more_than_two_seconds_of_turns_are_made_up() {
    let (mut cadence, mut burst) = (Cadence::default(), 0);
    while cadence.frame_timeout(60_000.0, HIDDEN) == 0.0 && burst < 1000 {
        cadence = cadence.after_turn(60_000.0, HIDDEN, false);
        burst += 1;
    }
    assert!((120..=121).contains(&burst), "{burst}");
}

#[test]
fn turns_missed_while_visible_are_not_made_up() {
    let cadence = Cadence::default().after_turn(9000.0, VISIBLE, true);
    assert_near(cadence.frame_timeout(9005.0, HIDDEN), FRAME - 5.0);
}

#[test]
fn early_turns_do_not_put_the_next_one_off() {
    let cadence =
        (0..9).fold(Cadence::default(), |cadence, _| cadence.after_turn(5.0, HIDDEN, true));
    assert_near(cadence.frame_timeout(10.0, HIDDEN), FRAME - 5.0);
    assert_near(cadence.frame_timeout(-1000.0, HIDDEN), FRAME);
}

#[test]
fn a_visible_page_whose_frames_stop_goes_on_as_if_hidden_until_they_return() {
    let cadence = Cadence::default();
    assert_eq!(cadence.frame_timeout(0.0, VISIBLE), 200.0);
    let cadence = cadence.after_turn(200.0, VISIBLE, false);
    assert_eq!(cadence.frame_timeout(200.0, VISIBLE), 0.0);
    assert_eq!(cadence.after_turn(210.0, VISIBLE, true).frame_timeout(210.0, VISIBLE), 200.0);
}

#[test]
fn a_page_that_is_shown_again_expects_frames() {
    assert_eq!(
        Cadence::default().after_turn(0.0, HIDDEN, false).frame_timeout(5.0, VISIBLE),
        200.0
    );
}

#[test]
fn the_applications_own_frames_are_awaited_for_ever_while_visible() {
    let own = Surroundings { own_frames: true, ..VISIBLE };
    assert_eq!(Cadence::default().frame_timeout(5.0, own), NEVER);
    assert_eq!(Cadence::default().frame_timeout(5.0, Surroundings { hidden: true, ..own }), 0.0);
}

#[test]
fn without_frames_a_timer_stands_in() {
    for own_frames in [false, true] {
        let around = Surroundings { has_frames: false, own_frames, ..VISIBLE };
        assert_eq!(Cadence::default().frame_timeout(0.0, around), 16.0);
    }
}
