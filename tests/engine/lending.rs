//! Parents that lend what they hold to their children.

use std::collections::BTreeMap;

use fastrand::Rng;
use framelane::engine::gate::leases::Leases;
use framelane::engine::gate::partitions::Partitions;
use framelane::engine::gate::rates::{Rate, Rates};
use framelane::engine::gate::weight::Weight;
use framelane::engine::{Constraints, Jitter, Millis, NEVER, Queue, Retry, StepKind, TaskId};

use crate::support::{Host, IDLE, LANES, for_seeds, pool, start};

/// A pool whose every slot is taken.
fn full<const N: usize>() -> (Queue, [TaskId; N]) {
    let mut queue = pool();
    queue.set_concurrency(N as u32);
    let parents = [(); N].map(|()| queue.add(Constraints::NONE));
    assert_eq!(queue.drain(0.0).len(), N);
    (queue, parents)
}

fn child_of(queue: &mut Queue, parent: TaskId, constraints: Constraints) -> TaskId {
    let child = queue.add(constraints);
    queue.link(parent, child);
    child
}

fn in_group(group: u32) -> Constraints {
    Constraints { group: Some(group), ..Constraints::NONE }
}

#[test]
fn nothing_is_lent_while_a_slot_will_come_free() {
    let (mut queue, [a, b]) = full();
    let first = child_of(&mut queue, a, Constraints::NONE);
    assert_eq!((queue.drain(0.0), queue.demand()), (vec![], IDLE));
    let second = child_of(&mut queue, b, Constraints::NONE);
    assert!(queue.demand().turn);
    assert_eq!(queue.drain(0.0), [start(first), start(second)]);
}

#[test]
fn a_parent_lends_to_one_child_at_a_time_in_order_and_to_no_stranger() {
    let (mut queue, [parent]) = full();
    queue.add(Constraints { rank: -9.0, ..Constraints::NONE });
    let [a, b, c] = [(); 3].map(|()| child_of(&mut queue, parent, Constraints::NONE));
    queue.set_rank(c, -1.0);
    for child in [c, a, b] {
        assert_eq!(queue.drain(0.0), [start(child)]);
        queue.finish(child);
    }
    assert_eq!(queue.drain(0.0), []);
}

#[test]
fn a_child_that_is_stopping_keeps_the_slot_that_it_borrowed() {
    let (mut queue, [parent]) = full();
    let [a, b] = [(); 2].map(|()| child_of(&mut queue, parent, Constraints::NONE));
    queue.drain(0.0);
    queue.abandon(a, 0.0);
    assert_eq!(queue.drain(0.0), []);
    queue.finish(a);
    assert_eq!(queue.drain(0.0), [start(b)]);
}

#[test]
fn a_parent_that_has_been_unlinked_lends_nothing() {
    let (mut queue, [parent]) = full();
    let child = child_of(&mut queue, parent, Constraints::NONE);
    queue.unlink(parent, child);
    assert_eq!(queue.drain(0.0), []);
}

#[test]
fn a_stalled_partition_holds_up_no_other_loan() {
    let (mut queue, [a, b]) = full();
    queue.gate::<Partitions>().limit = 1;
    queue.set_concurrency(3);
    let stalled = queue.add(in_group(1));
    queue.drain(0.0);
    queue.set_concurrency(2);
    let behind = child_of(&mut queue, a, in_group(1));
    let healthy = child_of(&mut queue, b, in_group(2));
    assert_eq!(queue.drain(0.0), [start(healthy)]);
    queue.finish(stalled);
    assert_eq!(queue.drain(0.0), [start(behind)]);
}

#[test]
fn a_partition_is_lent_by_a_stranger_only_when_nothing_else_can_go_on() {
    let mut queue = pool();
    queue.gate::<Partitions>().limit = 1;
    let [a, b] = [1, 2].map(|group| queue.add(in_group(group)));
    let worker = queue.add(Constraints::NONE);
    queue.drain(0.0);
    let [in_b, in_a] =
        [(a, 2), (b, 1)].map(|(id, group)| child_of(&mut queue, id, in_group(group)));
    assert_eq!(queue.drain(0.0), []);
    queue.finish(worker);
    assert!(queue.demand().turn);
    assert_eq!(queue.drain(0.0), [start(in_a)]);
    queue.finish(in_a);
    queue.finish(b);
    assert_eq!(queue.drain(0.0), [start(in_b)]);
}

#[test]
fn every_parent_that_waited_for_a_partition_lends_once_that_has_room() {
    let (mut queue, [a, b]) = full();
    queue.gate::<Partitions>().limit = 2;
    queue.set_concurrency(9);
    let busy = [(); 2].map(|()| queue.add(in_group(1)));
    let [first, second] = [a, b].map(|parent| child_of(&mut queue, parent, in_group(1)));
    queue.drain(0.0);
    queue.set_concurrency(2);
    queue.finish(busy[0]);
    queue.unlink(a, first);
    queue.link(a, busy[1]);
    assert_eq!(queue.drain(0.0), [start(second)]);
}

#[test]
fn a_rate_is_not_lent() {
    let (mut queue, [parent]) = full();
    queue.gate::<Rates>().rates.push(Rate { limit: 1.0, per: 100.0, weighted: false });
    let [a, b] = [(); 2].map(|()| child_of(&mut queue, parent, Constraints::NONE));
    assert_eq!(queue.drain(0.0), [start(a)]);
    queue.finish(a);
    assert_eq!((queue.drain(0.0), queue.demand().at), (vec![], 100.0));
    assert_eq!(queue.drain(100.0), [start(b)]);
}

#[test]
fn a_lease_that_was_lent_is_handed_back_once() {
    let mut queue = pool();
    queue.gate::<Leases>().add();
    let parent = queue.add(Constraints::NONE);
    queue.drain(0.0);
    let child = child_of(&mut queue, parent, Constraints::NONE);
    assert_eq!(queue.drain(0.0), [start(child)]);
    queue.finish(parent);
    assert_eq!(queue.take_spent_leases(), 0);
    queue.finish(child);
    assert_eq!(queue.take_spent_leases(), 1);
}

#[test]
fn random_families_finish_and_their_working_tasks_keep_every_limit() {
    for_seeds(3000, |rng| Forest::new(rng).run());
}

struct Member {
    /// Children are deeper than their parents, so none waits for itself.
    depth: u32,
    constraints: Constraints,
    has_started: bool,
    children: Vec<TaskId>,
}

/// Tasks that end only once their children have, in a queue that is polled only when it asks.
struct Forest {
    queue: Queue,
    members: BTreeMap<TaskId, Member>,
    rng: Rng,
    now: Millis,
    concurrency: usize,
    per_partition: usize,
    max_weight: f64,
}

impl Forest {
    fn new(mut rng: Rng) -> Self {
        let (concurrency, per_partition) = (rng.usize(1..6), rng.usize(1..4));
        let max_weight = rng.choice([3.0, 6.0, NEVER]).unwrap();
        let mut queue = pool();
        queue.set_concurrency(concurrency as u32);
        queue.gate::<Partitions>().limit = per_partition as u32;
        queue.gate::<Weight>().limit = max_weight;
        if rng.bool() {
            queue.gate::<Rates>().rates.push(Rate { limit: 3.0, per: 10.0, weighted: false });
        }
        let members = BTreeMap::new();
        Self { queue, members, rng, now: 0.0, concurrency, per_partition, max_weight }
    }

    fn run(mut self) {
        (0..6).for_each(|_| _ = self.enroll(0));
        while !self.members.is_empty() {
            let demand = self.queue.demand();
            let working = self.ids(|member| member.has_started && member.children.is_empty());
            if (demand.turn || demand.at <= self.now) && self.rng.u32(0..4) > 0 {
                self.poll();
            } else if self.rng.u32(0..6) == 0 {
                self.meddle();
            } else if let Some(id) = self.rng.choice(working) {
                self.end(id);
            } else if !demand.turn {
                assert!(demand.at < NEVER, "every task waits for another");
                self.now = demand.at;
            }
        }
        assert!(self.queue.is_empty());
    }

    fn enroll(&mut self, depth: u32) -> TaskId {
        let constraints = Constraints {
            rank: self.rng.u32(0..3).into(),
            weight: self.rng.u32(0..5).into(),
            group: self.rng.choice([None, Some(1), Some(2), Some(3)]).unwrap(),
            retry: Some(Retry::new(2, Some(5.0), None, None, Jitter::None).into()),
            ..Constraints::NONE
        };
        let id = self.queue.add(constraints.clone());
        self.members
            .insert(id, Member { depth, constraints, has_started: false, children: vec![] });
        id
    }

    fn poll(&mut self) {
        while let Some(step) = self.queue.next(self.now) {
            assert_eq!(step.kind, StepKind::Start);
            let member = self.members.get_mut(&step.subject).unwrap();
            assert!(!std::mem::replace(&mut member.has_started, true));
            self.check_limits(step.subject);
            self.branch(step.subject);
        }
    }

    fn check_limits(&self, started: TaskId) {
        let others = self.members.iter().filter(|&(&id, member)| {
            id != started && member.has_started && member.children.is_empty()
        });
        let others: Vec<_> = others.map(|(_, member)| &member.constraints).collect();
        let Constraints { group, weight, .. } = self.members[&started].constraints;
        assert!(others.len() < self.concurrency);
        let rivals = others.iter().filter(|other| group.is_some() && other.group == group);
        assert!(rivals.count() < self.per_partition);
        let beside: f64 = others.iter().map(|other| other.weight).sum();
        assert!(others.is_empty() || beside + weight <= self.max_weight);
    }

    /// Gives a task children, some of which it shares with others.
    fn branch(&mut self, parent: TaskId) {
        let depth = self.members[&parent].depth;
        for _ in 0..self.rng.u32(0..4 - depth) {
            let deeper = self.ids(|member| member.depth > depth);
            let shared = self.rng.choice(deeper).filter(|_| self.rng.u32(0..4) == 0);
            let child = shared.unwrap_or_else(|| self.enroll(depth + 1));
            self.queue.link(parent, child);
            self.members.get_mut(&parent).unwrap().children.push(child);
        }
    }

    fn meddle(&mut self) {
        let id = self.rng.choice(self.ids(|_| true)).unwrap();
        match self.rng.u32(0..8) {
            0 => self.replace(id, None),
            1..3 => self.queue.set_lane(id, self.rng.u8(0..LANES)),
            3..6 => self.queue.set_rank(id, self.rng.i32(-2..3).into()),
            _ => {
                let weight = self.rng.u32(0..5).into();
                self.queue.set_weight(id, weight).unwrap();
                self.members.get_mut(&id).unwrap().constraints.weight = weight;
            }
        }
    }

    fn end(&mut self, id: TaskId) {
        match self.rng.u32(0..6) {
            0 => self.branch(id),
            1 => {
                let next = self.queue.retry(id);
                next.inspect(|&next| assert!(self.queue.back_off(next, self.now, None) < NEVER));
                self.replace(id, next);
            }
            _ => self.replace(id, None),
        }
    }

    /// Finishes a task, for whose next attempt its parents then wait.
    fn replace(&mut self, id: TaskId, next: Option<TaskId>) {
        self.queue.finish(id);
        let member = self.members.remove(&id).unwrap();
        self.members.extend(next.map(|next| (next, Member { has_started: false, ..member })));
        for Member { children, .. } in self.members.values_mut() {
            let heirs = children.iter().map(|&child| if child == id { next } else { Some(child) });
            *children = heirs.flatten().collect();
        }
    }

    fn ids(&self, test: impl Fn(&Member) -> bool) -> Vec<TaskId> {
        self.members.iter().filter(|(_, member)| test(member)).map(|(&id, _)| id).collect()
    }
}
