//! A host for the driver, on a page that records what is asked of it.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use framelane::engine::{Limit, Millis, Queue, Step, StepKind, TaskId, TaskOptions};
use framelane::web::{Driver, Frames, clock};
use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen(module = "/tests/web/page.js")]
extern "C" {
    pub type Page;

    #[wasm_bindgen(constructor)]
    pub fn new() -> Page;
    #[wasm_bindgen(method)]
    pub fn restore(this: &Page);
    #[wasm_bindgen(method, getter)]
    pub fn pending(this: &Page) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn delays(this: &Page) -> Vec<f64>;
    #[wasm_bindgen(method, getter)]
    pub fn caller(this: &Page) -> String;
    #[wasm_bindgen(method)]
    pub fn sleep(this: &Page, time: Millis) -> Promise;
    #[wasm_bindgen(method, js_name = setHidden)]
    pub fn set_hidden(this: &Page, hidden: bool);
    #[wasm_bindgen(method, js_name = stopFrames)]
    pub fn stop_frames(this: &Page);
    #[wasm_bindgen(method, js_name = removeFrames)]
    pub fn remove_frames(this: &Page);

    pub type Session;

    #[wasm_bindgen(constructor)]
    pub fn new() -> Session;
    #[wasm_bindgen(method, getter)]
    pub fn pending(this: &Session) -> u32;
    #[wasm_bindgen(method)]
    pub fn frame(this: &Session);
    #[wasm_bindgen(method)]
    pub fn end(this: &Session);
}

type Source = Box<dyn Fn() -> Frames>;

/// The least host that a driver needs. Its tasks do nothing.
pub struct Host {
    pub driver: Driver,
    frames: Source,
    callback: Closure<dyn Fn(Option<f64>)>,
    /// For each step: its kind, and what called back.
    pub log: RefCell<Vec<(StepKind, String)>>,
    pub page: Page,
}

impl Host {
    pub fn new(queue: Queue, frames: Source) -> Rc<Self> {
        Rc::new_cyclic(|host: &Weak<Self>| {
            let host = host.clone();
            let callback = Closure::new(move |cause: Option<f64>| {
                let host = host.upgrade().unwrap();
                if host.driver.wake(cause.unwrap_or(f64::NAN), now()) {
                    host.work();
                }
            });
            let (driver, log) = (Driver::new(queue), RefCell::default());
            Self { driver, frames, callback, log, page: Page::new() }
        })
    }

    /// Runs one task in each slice.
    pub fn framed(frames: impl Fn() -> Frames + 'static) -> Rc<Self> {
        let mut queue = Queue::framed(1, 0);
        queue.budget().unwrap().limit = Limit::Fixed(0.0);
        Self::new(queue, Box::new(frames))
    }

    pub fn in_session(session: &Session) -> Rc<Self> {
        let source = JsValue::from(session);
        Self::framed(move || Frames::Own(source.clone().unchecked_into()))
    }

    pub fn pooled() -> Rc<Self> {
        Self::new(Queue::pooled(1, 0, 20.0), Box::new(|| Frames::Global))
    }

    pub fn callback(&self) -> &Function {
        self.callback.as_ref().unchecked_ref()
    }

    pub fn arm(&self) -> Result<bool, JsValue> {
        self.driver.arm(self.callback(), (self.frames)(), now())
    }

    pub fn poll(&self) -> Option<Step> {
        self.driver.queue().poll(now())
    }

    pub fn work(&self) {
        while let Some(step) = self.poll() {
            if step.kind != StepKind::Overrun {
                self.log.borrow_mut().push((step.kind, self.page.caller()));
                self.driver.queue().finish(step.subject);
            }
        }
        self.arm().unwrap();
    }

    pub fn enroll(&self, not_before: Option<Millis>) -> TaskId {
        let id = self
            .driver
            .queue()
            .enroll_with(0, TaskOptions { not_before, ..TaskOptions::default() })
            .unwrap();
        self.arm().unwrap();
        id
    }

    pub fn cancel(&self, id: TaskId) {
        assert!(!self.driver.queue().abandon(id, now()));
        assert!(self.driver.needs().arming);
        self.arm().unwrap();
    }

    pub fn callers(&self) -> Vec<String> {
        self.log.borrow().iter().map(|(_, caller)| caller.clone()).collect()
    }

    pub async fn sleep(&self, time: Millis) {
        JsFuture::from(self.page.sleep(time)).await.unwrap();
    }

    /// Waits for the queue to empty, after which nothing may be left requested.
    pub async fn idle(&self) {
        let give_up = now() + 10_000.0;
        while !self.driver.queue().is_empty() {
            assert!(now() < give_up, "the queue is stuck, waiting for: {}", self.page.pending());
            self.sleep(5.0).await;
        }
        assert_eq!(self.page.pending(), "");
        assert!(!self.driver.needs().arming);
    }
}

pub fn now() -> Millis {
    clock().now()
}

impl Drop for Host {
    fn drop(&mut self) {
        self.page.restore();
    }
}
