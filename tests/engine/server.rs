//! A server in virtual time, and a pool that loads it.

use fastrand::Rng;
use framelane::engine::gate::Outcome;
use framelane::engine::gate::back_offs::Overload;
use framelane::engine::{Constraints, Jitter, Millis, NEVER, Queue, Retry, StepKind, TaskId};

use crate::support::{Host, pool};

pub const HOST: u32 = 1;

/// How a server answers.
#[derive(Clone, Copy)]
pub struct Server {
    /// How many requests it takes at a time, by the time. It refuses the rest.
    pub limit: fn(Millis) -> usize,
    /// The time of a request that does not depend on the others.
    pub latency: fn(&mut Rng) -> Millis,
    /// The time that its body would take with the link to itself.
    pub transfer: fn(&mut Rng) -> Millis,
    /// The share of requests that it refuses for no reason.
    pub flakiness: f64,
    pub retry_after: Option<Millis>,
}

impl Server {
    pub const PLAIN: Self = Self {
        limit: |_| usize::MAX,
        latency: |rng| 35.0 + 70.0 * rng.f64(),
        transfer: |_| 0.0,
        flakiness: 0.0,
        retry_after: None,
    };
}

#[derive(Default)]
pub struct Tally {
    pub time: Millis,
    pub refused: u32,
    pub lost: u32,
    /// How many were under way, on average.
    pub mean_load: f64,
}

struct Request {
    id: TaskId,
    latency: Millis,
    transfer: Millis,
    is_refused: bool,
}

const TICK: Millis = 1.0;

/// Fetches `count` times, under a fixed limit or else a learned one.
pub fn load(server: Server, count: u32, fixed: Option<u32>, rng: &mut Rng) -> Tally {
    let mut queue = pool();
    queue.set_learning(fixed.is_none());
    queue.set_concurrency(fixed.unwrap_or(u32::MAX));
    for _ in 0..count {
        let retry = Some(Box::new(Retry::new(4, Some(250.0), None, None, Jitter::Equal)));
        queue.add(Constraints { group: Some(HOST), retry, ..Constraints::NONE });
    }
    let (mut tally, mut requests) = (Tally::default(), Vec::<Request>::new());
    while !queue.is_empty() {
        for step in queue.drain(tally.time) {
            assert_eq!(step.kind, StepKind::Start);
            let accepted = requests.iter().filter(|request| !request.is_refused).count();
            let is_refused = accepted >= (server.limit)(tally.time) || rng.f64() < server.flakiness;
            let (latency, transfer) = match is_refused {
                true => (2.0, 0.0),
                false => ((server.latency)(rng), (server.transfer)(rng)),
            };
            requests.push(Request { id: step.subject, latency, transfer, is_refused });
        }
        tally.time += TICK;
        tally.mean_load += requests.len() as f64 * TICK;
        let sharing = requests.iter().filter(|request| request.latency <= 0.0).count();
        for request in &mut requests {
            if request.latency > 0.0 {
                request.latency -= TICK;
            } else {
                request.transfer -= TICK / sharing as f64;
            }
        }
        let has_ended = |request: &mut Request| request.latency <= 0.0 && request.transfer <= 0.0;
        for request in requests.extract_if(.., has_ended) {
            end(&mut queue, &request, server.retry_after, &mut tally);
        }
    }
    assert_eq!(queue.demand().at, NEVER);
    Tally { mean_load: tally.mean_load / tally.time, ..tally }
}

fn end(queue: &mut Queue, request: &Request, retry_after: Option<Millis>, tally: &mut Tally) {
    let (id, now) = (request.id, tally.time);
    if request.is_refused {
        tally.refused += 1;
        assert!(queue.note_refusal(HOST, Overload::Client, retry_after, now));
        queue.observe(id, Outcome::Failed, now);
        match queue.retry(id) {
            Some(next) => assert!(queue.back_off(next, now, retry_after) < NEVER),
            None => tally.lost += 1,
        }
    } else {
        queue.observe(id, Outcome::Served, now);
    }
    queue.finish(id);
}
