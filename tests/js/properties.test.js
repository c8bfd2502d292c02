/** Seeded random use of a queue, checked against what it promises whatever happens. */

import { Pool, Task, TaskManager } from 'framelane';
import { expect, test } from 'vitest';
import { collect, counting } from './sources.js';
import { boom, fail, range, seeded, sum } from './values.js';
import { advance, finish, now, sleep, sleepUnlessAborted, timers } from './virtual-time.js';

const PRIORITIES = ['critical', 'normal', 'idle'];
const PARTITION_LIMIT = 2;

// The periods stay the same, because a pool remembers starts only for its longest one.
const randomRates = (random) => [
  { limit: random.between(1, 6), per: 20 },
  { limit: random.between(4, 40), per: 100, weighted: true },
];

/** Does random things to a queue, from outside it and from inside its actions and listeners. */
class Trial {
  records = [];
  starts = [];
  /** Work that has begun and not really ended, cancelled or not. */
  active = new Set();
  /** Collected, because the queue would catch an assertion that failed inside an action. */
  breaches = [];

  constructor(queue, random) {
    Object.assign(this, { queue, random });
  }

  async run() {
    const { random, queue } = this;
    for (let step = 0; step < 150; step++) {
      if (random.chance(0.6)) this.enroll();
      else if (random.chance(0.5)) this.disturb();
      else await advance(random.between(0, 30));
    }
    queue.resume();
    this.draining = true;
    await finish();
  }

  enroll() {
    const { random } = this;
    const record = { endings: [], results: 0, discards: 0 };
    record.options = {
      weight: random.between(0, 4),
      partition: random.pick(['a', 'b', undefined]),
      delay: random.pick([0, 0, 15]),
      timeout: random.pick([Infinity, 10, 25]),
      retry: { attempts: random.between(1, 3), minDelay: 5 * random.between(0, 4), jitter: 'none' },
      discard: (result) => result && record.discards++,
    };
    record.task = new Task(random.pick(PRIORITIES), () => this.attempt(record));
    for (const event of ['done', 'error', 'abort']) {
      record.task.on(event, () => {
        record.endings.push(event);
        if (random.chance(0.1)) this.disturb();
      });
    }
    this.records.push(record);
    this.queue.enroll(record.task, record.options);
  }

  disturb() {
    const { random, queue } = this;
    const task = random.pick(this.records.slice(-20))?.task;
    if (!task || this.draining) return;
    random.pick([
      () => task.abort(),
      () => task.abort(),
      () => (task.priority = random.pick(PRIORITIES)),
      () => this.enroll(),
      () => random.chance(0.3) && queue.terminate(random.pick(PRIORITIES)),
      () => (random.chance(0.3) ? queue.pause() : queue.resume()),
      () => queue instanceof Pool && (queue.concurrency = random.between(1, 5)),
      () => queue instanceof Pool && (queue.rate = randomRates(random)),
    ])();
  }

  attempt(record) {
    const { random } = this;
    const work = { ...record.options, at: now() };
    this.active.add(work);
    this.starts.push(work);
    if (record.endings.length) this.breaches.push('a settled task started');
    if (record.task.attempt > work.retry.attempts) this.breaches.push('attempts');
    if (this.queue instanceof Pool) this.checkLimits(work);
    const { signal } = record.task;
    if (random.chance(0.1)) this.disturb();

    const [duration, fails] = [random.between(1, 30), random.chance(0.3)];
    const end = () => (fails ? fail() : ++record.results);
    const leave = () => this.active.delete(work);
    // A generator that is closed before its first step runs no `finally`, so it counts from there.
    const { active } = this;
    async function* steps() {
      active.add(work);
      try {
        yield await sleep(duration);
        return end();
      } finally {
        leave();
      }
    }
    return random.pick([
      () => (leave(), end()),
      () => sleep(duration).finally(leave).then(end),
      () => sleepUnlessAborted(duration, signal).finally(leave).then(end),
      () => (leave(), steps()),
    ])();
  }

  checkLimits({ partition }) {
    const { queue, breaches } = this;
    if (this.active.size > queue.concurrency) breaches.push(`concurrency at ${now()}`);
    const neighbours = [...this.active].filter((work) => work.partition === partition);
    if (partition && neighbours.length > PARTITION_LIMIT) breaches.push(`partition at ${now()}`);
    for (const { limit, per, weighted } of queue.rate) {
      const recent = this.starts.filter(({ at }) => at > now() - per);
      const used = weighted ? sum(recent.map(({ weight }) => weight)) : recent.length;
      if (used > limit) breaches.push(`rate at ${now()}`);
    }
  }
}

const QUEUES = {
  pool: (random) =>
    new Pool({ concurrency: 3, partitionConcurrency: PARTITION_LIMIT, rate: randomRates(random) }),
  manager: () => new TaskManager(),
};

test.for(Object.keys(QUEUES))(
  'a %s exceeds no limit, settles each task once and loses no result',
  { timeout: 60_000 },
  async (kind) => {
    for (const seed of range(60)) {
      const random = seeded(seed);
      const trial = new Trial(QUEUES[kind](random), random);
      let idle = false;
      await trial.run();
      await Promise.race([trial.queue.idle().then(() => (idle = true)), advance()]);

      expect([trial.breaches, idle, timers()], `seed ${seed}`).toEqual([[], true, 0]);
      expect(trial.starts.length, `seed ${seed}`).toBeGreaterThan(10);
      for (const { task, endings, results, discards } of trial.records) {
        expect(endings, `seed ${seed}`).toEqual([task.status]);
        expect(discards, `seed ${seed}`).toBe(results - (task.status === 'done' ? 1 : 0));
      }
    }
  },
);

test('a map keeps its bounds, and hands on or discards each result once', async () => {
  for (const seed of range(300)) {
    const random = seeded(seed);
    const queue = random.chance(0.7)
      ? new Pool({ concurrency: random.between(1, 5) })
      : new TaskManager();
    const source = counting(30);
    const [made, read, discarded] = [[], [], []];
    const [ordered, buffer] = [random.chance(0.5), random.between(1, 8)];
    let widest = 0;

    function action(item) {
      widest = Math.max(widest, source.pulled - read.length);
      const end = () => (random.chance(0.01) ? fail() : (made.push(item), item));
      return random.chance(0.3) ? end() : sleep(random.between(0, 20)).then(end);
    }
    async function onResult(item) {
      read.push(item);
      if (random.chance(0.5)) await sleep(random.between(0, 20));
      return random.chance(0.01) && 'break';
    }
    const items = random.chance(0.5) ? source.items() : source.slowItems(2);
    const results = queue.map(items, action, {
      ordered,
      buffer,
      discard: (n) => discarded.push(n),
    });
    if (random.chance(0.3)) sleep(random.between(0, 200)).then(() => queue.terminateAll());
    const ending = await finish(collect(results, onResult).catch((error) => error));

    const label = `seed ${seed}`;
    if (!Array.isArray(ending) && ending !== boom) expect(ending.name, label).toBe('AbortError');
    expect([...read, ...discarded].sort(), label).toEqual(made.sort());
    if (ordered) expect(read, label).toEqual(range(read.length));
    // One more may be on its way to the reader.
    expect(widest, label).toBeLessThanOrEqual(buffer + 1);
    expect(source.closed, label).toBe(true);
  }
}, 60_000);
