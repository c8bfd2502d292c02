//! The driver in a real browser: what it asks for, and that it asks for nothing more.
#![cfg(target_arch = "wasm32")]

mod host;

use framelane::engine::{Limit, Queue, StepKind, TaskOptions};
use framelane::web::{Driver, Frames, random_seed};
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

use host::{Host, Session, now};

wasm_bindgen_test_configure!(run_in_browser);

#[wasm_bindgen_test]
fn an_idle_queue_asks_for_nothing() {
    let host = Host::framed(|| Frames::Global);
    assert!(!host.driver.needs().arming);
    assert_eq!(host.arm(), Ok(false));
    assert_eq!(host.page.pending(), "");
}

#[wasm_bindgen_test]
async fn tasks_share_one_request_for_a_frame_and_run_in_frames() {
    let host = Host::framed(|| Frames::Global);
    (0..5).for_each(|_| _ = host.enroll(None));
    assert_eq!(host.page.pending(), "frame listener timer");
    assert_eq!(host.page.delays(), [200.0]);
    host.idle().await;
    // A busy machine may be late with some frames, and then the timer stands in.
    assert!(host.callers().contains(&"frame".into()));
    assert_eq!(host.driver.queue().budget().unwrap().stats.frames, 5);
}

#[wasm_bindgen_test]
fn cancelling_the_last_task_withdraws_every_request() {
    for not_before in [None, Some(now() + 60_000.0)] {
        let host = Host::framed(|| Frames::Global);
        host.cancel(host.enroll(not_before));
        assert_eq!(host.page.pending(), "");
    }
}

#[wasm_bindgen_test]
fn dropping_the_driver_withdraws_every_request() {
    let host = Host::pooled();
    let driver = Driver::new(Queue::framed(1, 0));
    for not_before in [None, Some(now() + 60_000.0)] {
        driver
            .queue()
            .enroll_with(0, TaskOptions { not_before, ..TaskOptions::default() })
            .unwrap();
    }
    driver.arm(host.callback(), Frames::Global, now()).unwrap();
    assert_eq!(host.page.pending(), "frame listener timer timer");
    drop(driver);
    assert_eq!(host.page.pending(), "");
}

#[wasm_bindgen_test]
fn a_pool_asks_its_host_for_a_microtask_and_the_page_for_nothing() {
    let host = Host::pooled();
    host.enroll(None);
    assert!(host.driver.needs().microtask);
    assert_eq!(host.page.pending(), "");
    host.work();
    assert!(!host.driver.needs().microtask);
    assert_eq!(host.callers().len(), 1);
}

#[wasm_bindgen_test]
async fn a_delay_takes_one_timer_and_no_frame_until_it_is_over() {
    let host = Host::framed(|| Frames::Global);
    let not_before = now() + 50.0;
    host.enroll(Some(not_before));
    assert_eq!(host.page.pending(), "timer");
    host.idle().await;
    assert!(now() >= not_before);
}

#[wasm_bindgen_test]
fn the_alarm_moves_only_for_an_earlier_deadline_and_never_overflows() {
    let host = Host::pooled();
    for delay in [1e12, 60_000.0, 90_000.0] {
        host.enroll(Some(now() + delay));
    }
    assert_eq!(host.page.pending(), "timer");
    let [longest, minute] = host.page.delays()[..] else { panic!("{:?}", host.page.delays()) };
    assert_eq!(longest, f64::from(i32::MAX));
    assert!((50_000.0..=60_001.0).contains(&minute));
}

#[wasm_bindgen_test]
async fn an_alarm_that_rings_early_is_set_again() {
    let host = Host::pooled();
    let cancelled = host.enroll(Some(now() + 5.0));
    host.enroll(Some(now() + 60.0));
    host.driver.queue().abandon(cancelled, now());
    host.idle().await;
    assert_eq!(host.callers(), ["timer"]);
}

#[wasm_bindgen_test]
async fn abandoned_work_lingers_until_its_grace_is_over() {
    let host = Host::pooled();
    let id = host.driver.queue().enroll(0).unwrap();
    host.poll().unwrap();
    let abandoned_at = now();
    assert!(host.driver.queue().abandon(id, now()));
    host.work();
    host.idle().await;
    assert_eq!(host.log.borrow()[0].0, StepKind::GraceOver);
    assert!(now() >= abandoned_at + 20.0);
}

#[wasm_bindgen_test]
async fn when_frames_stop_a_timer_stands_in_and_the_missed_turns_are_made_up() {
    let host = Host::framed(|| Frames::Global);
    host.page.stop_frames();
    (0..3).for_each(|_| _ = host.enroll(None));
    host.idle().await;
    assert_eq!(host.page.delays(), [200.0]);
    assert_eq!(host.callers(), ["timer", "other", "other"]);
}

#[wasm_bindgen_test]
async fn timers_stand_in_where_there_are_no_frames() {
    let host = Host::framed(|| Frames::Global);
    host.page.remove_frames();
    (0..2).for_each(|_| _ = host.enroll(None));
    host.idle().await;
    assert_eq!(host.page.delays(), [16.0, 16.0]);
}

#[wasm_bindgen_test]
async fn a_hidden_page_takes_the_turns_it_is_owed_without_a_timer() {
    let host = Host::framed(|| Frames::Global);
    host.page.stop_frames();
    host.sleep(100.0).await;
    host.page.set_hidden(true);
    (0..3).for_each(|_| _ = host.enroll(None));
    host.idle().await;
    assert_eq!(host.callers(), ["other"; 3]);
}

#[wasm_bindgen_test]
async fn a_queue_that_pauses_when_hidden_only_listens_until_it_is_shown() {
    let host = Host::framed(|| Frames::Global);
    host.driver.set_pauses_when_hidden(true);
    host.enroll(None);
    host.page.set_hidden(true);
    host.sleep(50.0).await;
    assert_eq!((host.page.pending().as_str(), host.callers().len()), ("listener", 0));
    host.page.set_hidden(false);
    host.idle().await;
}

#[wasm_bindgen_test]
fn manual_frames_are_asked_of_the_application_once_for_each_tick() {
    let host = Host::framed(|| Frames::Manual);
    (0..4).for_each(|_| _ = host.driver.queue().enroll(0));
    assert_eq!([host.arm(), host.arm()], [Ok(true), Ok(false)]);
    assert_eq!(host.page.pending(), "");
    host.driver.tick(None, now());
    assert!(host.driver.needs().arming);
    host.work();
    assert_eq!(host.callers().len(), 1);
    host.driver.tick(Some(60_000.0), now());
    host.work();
    assert_eq!(host.callers().len(), 4);
}

#[wasm_bindgen_test]
fn the_applications_own_frames_are_the_only_ones_used() {
    let session = Session::new();
    let host = Host::in_session(&session);
    let last = [(); 2].map(|()| host.enroll(None))[1];
    assert_eq!((session.pending(), host.page.pending().as_str()), (1, "listener"));
    session.frame();
    assert_eq!((session.pending(), host.callers().len()), (1, 1));
    host.cancel(last);
    assert_eq!((session.pending(), host.page.pending().as_str()), (0, ""));
}

#[wasm_bindgen_test]
async fn a_source_that_throws_is_reported_and_a_timer_stands_in() {
    let session = Session::new();
    let host = Host::in_session(&session);
    host.enroll(None);
    session.end();
    host.driver.interrupt();
    assert!(host.arm().is_err());
    host.idle().await;
    assert_eq!(host.callers(), ["timer"]);
}

#[wasm_bindgen_test]
async fn an_automatic_slice_waits_until_the_frame_is_painted() {
    let session = Session::new();
    let host = Host::in_session(&session);
    host.driver.queue().budget().unwrap().limit = Limit::Auto;
    host.enroll(None);
    session.frame();
    assert_eq!(host.callers().len(), 0);
    host.idle().await;
    assert_eq!((host.callers(), session.pending()), (vec!["timer".into()], 0));
}

#[wasm_bindgen_test]
fn seeds_differ() {
    assert_ne!(random_seed(), random_seed());
}
