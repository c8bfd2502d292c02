//! The Rust API in a real browser, on real frames.
#![cfg(target_arch = "wasm32")]

use std::cell::{Cell, RefCell};
use std::future::{pending, poll_fn};
use std::rc::Rc;
use std::task::{Poll, Waker};
use std::time::Duration;

use framelane::Priority::{Critical, Essential, Idle, Normal};
use framelane::{Error, Scheduler, Task, yield_now};
use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = requestAnimationFrame)]
    fn request_animation_frame(callback: &Function);
}

async fn next_frame() {
    let frame = Promise::new(&mut |resolve, _| request_animation_frame(&resolve));
    JsFuture::from(frame).await.unwrap();
}

/// Waits for every task that is in line, at any priority.
async fn drain(scheduler: &Scheduler) {
    scheduler.enroll(Idle, || ()).await.unwrap();
}

#[derive(Clone, Default)]
struct Log(Rc<RefCell<Vec<&'static str>>>);

impl Log {
    fn entry(&self, text: &'static str) -> impl Fn() + use<> {
        let log = self.clone();
        move || log.0.borrow_mut().push(text)
    }

    fn read(&self) -> String {
        self.0.borrow().join(" ")
    }
}

struct OnDrop<F: Fn()>(F);

impl<F: Fn()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}

/// A future that never finishes, and shows what is done to it.
#[derive(Default)]
struct Probe {
    polls: Cell<u32>,
    waker: Cell<Option<Waker>>,
}

impl Probe {
    async fn start(scheduler: &Scheduler) -> (Rc<Self>, Task<()>) {
        let probe = Rc::new(Self::default());
        let shared = probe.clone();
        let future = poll_fn(move |context| {
            shared.polls.update(|polls| polls + 1);
            shared.waker.set(Some(context.waker().clone()));
            Poll::Pending
        });
        let task = scheduler.enroll_future(Normal, future);
        drain(scheduler).await;
        (probe, task)
    }
}

#[wasm_bindgen_test]
async fn tasks_run_later_by_priority_then_in_order_of_enrolment() {
    let (scheduler, log) = (Scheduler::new(), Log::default());
    let tasks = [(Idle, "e"), (Normal, "c"), (Essential, "b"), (Normal, "d"), (Critical, "a")];
    for (priority, name) in tasks {
        scheduler.enroll(priority, log.entry(name));
    }
    assert_eq!((log.read().as_str(), scheduler.waiting(Normal)), ("", 2));
    drain(&scheduler).await;
    assert_eq!((log.read().as_str(), scheduler.waiting(Normal)), ("a b c d e", 0));
}

#[wasm_bindgen_test]
async fn a_cancelled_closure_is_dropped_at_once_and_the_rest_run() {
    let (scheduler, log) = (Scheduler::new(), Log::default());
    let (guard, run) = (OnDrop(log.entry("dropped")), log.entry("ran"));
    scheduler.enroll(Normal, log.entry("first"));
    let task = scheduler.enroll(Normal, move || {
        run();
        drop(guard);
    });
    scheduler.enroll(Normal, log.entry("last"));
    task.cancel();
    assert!(task.is_settled());
    assert_eq!(task.await, Err(Error::Cancelled));
    drain(&scheduler).await;
    assert_eq!(log.read(), "dropped first last");
}

#[wasm_bindgen_test]
async fn cancelling_a_finished_task_changes_neither_its_result_nor_later_tasks() {
    let scheduler = Scheduler::new();
    let finished = scheduler.enroll(Normal, || 42);
    drain(&scheduler).await;
    let later = [1, 2].map(|value| scheduler.enroll(Normal, move || value));
    finished.cancel();
    assert_eq!(finished.await, Ok(42));
    let [one, two] = later;
    assert_eq!((one.await, two.await), (Ok(1), Ok(2)));
}

#[wasm_bindgen_test]
async fn terminate_cancels_the_waiting_and_started_tasks_of_one_priority() {
    let scheduler = Scheduler::new();
    let (_, started) = Probe::start(&scheduler).await;
    let waiting = scheduler.enroll(Normal, || ());
    let other = scheduler.enroll(Idle, || ());
    scheduler.terminate(Normal);
    assert_eq!((started.await, waiting.await), (Err(Error::Cancelled), Err(Error::Cancelled)));
    assert_eq!(other.await, Ok(()));
}

#[wasm_bindgen_test]
async fn terminate_all_cancels_every_priority_and_leaves_the_scheduler_usable() {
    let scheduler = Scheduler::new();
    let tasks = [Critical, Essential, Normal, Idle].map(|lane| scheduler.enroll(lane, || ()));
    scheduler.terminate_all();
    for task in tasks {
        assert_eq!(task.await, Err(Error::Cancelled));
    }
    assert_eq!(scheduler.enroll(Normal, || 1).await, Ok(1));
}

#[wasm_bindgen_test]
async fn a_future_can_await_a_promise_and_a_task_of_lower_priority() {
    let scheduler = Scheduler::new();
    let inner = scheduler.clone();
    let task = scheduler.enroll_future(Critical, async move {
        next_frame().await;
        inner.enroll(Idle, || 41).await.unwrap() + 1
    });
    assert_eq!(task.await, Ok(42));
}

#[wasm_bindgen_test]
async fn a_future_is_polled_once_however_often_it_is_woken() {
    let scheduler = Scheduler::new();
    let (probe, _task) = Probe::start(&scheduler).await;
    let waker = probe.waker.take().unwrap();
    (0..3).for_each(|_| waker.wake_by_ref());
    assert_eq!(probe.polls.get(), 1);
    drain(&scheduler).await;
    assert_eq!(probe.polls.get(), 2);
}

#[wasm_bindgen_test]
async fn the_waker_of_a_cancelled_future_reaches_neither_it_nor_its_successor() {
    let scheduler = Scheduler::new();
    let (cancelled, task) = Probe::start(&scheduler).await;
    task.cancel();
    let (successor, _task) = Probe::start(&scheduler).await;
    cancelled.waker.take().unwrap().wake();
    drain(&scheduler).await;
    assert_eq!((cancelled.polls.get(), successor.polls.get()), (1, 1));
}

#[wasm_bindgen_test]
async fn a_future_cancelled_after_its_wake_is_not_polled() {
    let scheduler = Scheduler::new();
    let (probe, task) = Probe::start(&scheduler).await;
    probe.waker.take().unwrap().wake();
    task.cancel();
    drain(&scheduler).await;
    assert_eq!(probe.polls.get(), 1);
}

#[wasm_bindgen_test]
async fn yield_now_lets_frames_pass() {
    let scheduler = Scheduler::new();
    let frames = Rc::new(Cell::new(0));
    let seen = frames.clone();
    let task = scheduler.enroll_future(Normal, async move {
        while seen.get() < 3 {
            yield_now().await;
        }
    });
    for _ in 0..3 {
        next_frame().await;
        assert!(!task.is_settled());
        frames.update(|count| count + 1);
    }
    assert_eq!(task.await, Ok(()));
}

#[wasm_bindgen_test]
async fn yield_now_gives_way_to_a_higher_priority_but_not_to_its_own() {
    let (scheduler, log) = (Scheduler::new(), Log::default());
    scheduler.set_budget(Duration::ZERO);
    let (inner, urgent, resumed) = (scheduler.clone(), log.entry("urgent"), log.entry("resumed"));
    scheduler.enroll_future(Normal, async move {
        inner.enroll(Critical, urgent);
        yield_now().await;
        resumed();
    });
    scheduler.enroll(Normal, log.entry("later")).await.unwrap();
    assert_eq!(log.read(), "urgent resumed later");
}

#[wasm_bindgen_test]
async fn a_task_can_enroll_and_cancel_others() {
    let (scheduler, log) = (Scheduler::new(), Log::default());
    let doomed = scheduler.enroll(Normal, log.entry("doomed"));
    let (inner, added) = (scheduler.clone(), log.entry("added"));
    scheduler.enroll(Critical, move || {
        doomed.cancel();
        inner.enroll(Normal, added);
    });
    drain(&scheduler).await;
    assert_eq!(log.read(), "added");
}

#[wasm_bindgen_test]
async fn a_future_that_terminates_itself_stops_at_its_next_yield() {
    let (scheduler, log) = (Scheduler::new(), Log::default());
    let (inner, before, after) = (scheduler.clone(), log.entry("before"), log.entry("after"));
    let successor = log.entry("successor");
    let task = scheduler.enroll_future(Normal, async move {
        inner.terminate(Normal);
        inner.enroll(Normal, successor);
        before();
        yield_now().await;
        after();
    });
    assert_eq!(task.await, Err(Error::Cancelled));
    drain(&scheduler).await;
    assert_eq!(log.read(), "before successor");
}

#[wasm_bindgen_test]
async fn what_a_destructor_enrols_during_terminate_still_runs() {
    let (scheduler, log) = (Scheduler::new(), Log::default());
    let (inner, shared) = (scheduler.clone(), log.clone());
    let guard = OnDrop(move || drop(inner.enroll(Normal, shared.entry("clean-up"))));
    scheduler.enroll(Normal, move || drop(guard));
    scheduler.terminate(Normal);
    drain(&scheduler).await;
    assert_eq!(log.read(), "clean-up");
}

#[wasm_bindgen_test]
async fn dropping_the_last_clone_cancels_what_is_left() {
    let scheduler = Scheduler::new();
    let (probe, started) = Probe::start(&scheduler).await;
    let waiting = scheduler.enroll(Normal, || ());
    drop(scheduler.clone());
    assert!(!started.is_settled() && !waiting.is_settled());
    drop(scheduler);
    probe.waker.take().unwrap().wake();
    next_frame().await;
    assert_eq!((started.await, waiting.await), (Err(Error::Cancelled), Err(Error::Cancelled)));
    assert_eq!(probe.polls.get(), 1);
}

#[wasm_bindgen_test]
async fn a_task_can_drop_the_last_clone() {
    let scheduler = Scheduler::new();
    let left = scheduler.enroll_future(Idle, pending::<()>());
    let last = scheduler.clone();
    let task = scheduler.enroll(Normal, move || drop(last));
    drop(scheduler);
    assert_eq!((task.await, left.await), (Ok(()), Err(Error::Cancelled)));
}

#[wasm_bindgen_test]
async fn ranks_order_the_tasks_of_a_priority() {
    let (scheduler, log) = (Scheduler::new(), Log::default());
    for (name, rank) in [("far", 2.0), ("near", -1.0), ("tie", 2.0)] {
        scheduler.enroll(Normal, log.entry(name)).set_rank(rank);
    }
    let plain = scheduler.enroll(Normal, log.entry("plain"));
    drain(&scheduler).await;
    plain.set_rank(9.0);
    assert_eq!(log.read(), "near plain far tie");
}

#[wasm_bindgen_test]
async fn priority_holds_across_schedulers() {
    let ([first, second], log) = ([(); 2].map(|()| Scheduler::new()), Log::default());
    first.enroll(Normal, log.entry("normal"));
    second.enroll(Critical, log.entry("critical"));
    second.enroll(Idle, log.entry("idle"));
    drain(&second).await;
    assert_eq!(log.read(), "critical normal idle");
}

#[wasm_bindgen_test]
async fn an_automatic_budget_gives_a_frame_more_than_the_default() {
    let scheduler = Scheduler::new();
    scheduler.set_auto_budget();
    let (clock, ran) = (framelane::web::clock(), Rc::new(Cell::new(0)));
    for _ in 0..200 {
        let (clock, ran) = (clock.clone(), ran.clone());
        scheduler.enroll(Normal, move || {
            let end = clock.now() + 1.0;
            while clock.now() < end {}
            ran.set(ran.get() + 1);
        });
    }
    let mut most = 0;
    while scheduler.waiting(Normal) > 0 {
        next_frame().await;
        most = most.max(ran.take());
    }
    assert!(most > 5, "{most}");
}
