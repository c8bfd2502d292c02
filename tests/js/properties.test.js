/** Random use of a queue, checked against what it promises whatever happens. */

import * as fc from 'fast-check';
import { Pool, Task, TaskManager } from 'framelane';
import { expect, test, vi } from 'vitest';
import { choices } from './simulation/choices.js';
import { sequence } from './simulation/sequence.js';
import { collect, counting } from './sources.js';
import { boom, fail, range, sum } from './values.js';
import {
  advance,
  finish,
  now,
  sleep,
  sleepUnlessAborted,
  takeReported,
  timers,
} from './virtual-time.js';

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

  constructor(queue) {
    this.queue = queue;
  }

  async run(steps) {
    const { queue } = this;
    for (const [kind, ownChoices] of steps) {
      const random = ownChoices.open();
      if (kind === 'enroll') this.enroll(random);
      else if (kind === 'disturb') this.disturb(random);
      else await advance(random.between(0, 30));
    }
    queue.resume();
    this.draining = true;
    await finish();
  }

  enroll(random) {
    const record = { endings: [], results: 0, discards: 0 };
    record.options = {
      weight: random.between(0, 4),
      partition: random.pick(['a', 'b', undefined]),
      delay: random.pick([0, 0, 15]),
      timeout: random.pick([Infinity, 10, 25]),
      retry: { attempts: random.between(1, 3), minDelay: 5 * random.between(0, 4), jitter: 'none' },
      discard: (result) => result && record.discards++,
    };
    record.task = new Task(random.pick(PRIORITIES), () => this.attempt(record, random));
    for (const event of ['done', 'error', 'abort']) {
      record.task.on(event, () => {
        record.endings.push(event);
        if (random.chance(0.1)) this.disturb(random);
      });
    }
    this.records.push(record);
    this.queue.enroll(record.task, record.options);
  }

  disturb(random) {
    const { queue } = this;
    const task = random.pick(this.records.slice(-20))?.task;
    if (!task || this.draining) return;
    random.pick([
      () => task.abort(),
      () => task.abort(),
      () => (task.priority = random.pick(PRIORITIES)),
      () => this.enroll(random),
      () => random.chance(0.3) && queue.terminate(random.pick(PRIORITIES)),
      () => (random.chance(0.3) ? queue.pause() : queue.resume()),
      () => queue instanceof Pool && (queue.concurrency = random.between(1, 5)),
      () => queue instanceof Pool && (queue.rate = randomRates(random)),
    ])();
  }

  attempt(record, random) {
    const work = { ...record.options, at: now() };
    this.active.add(work);
    this.starts.push(work);
    if (record.endings.length) this.breaches.push('a settled task started');
    if (record.task.attempt > work.retry.attempts) this.breaches.push('attempts');
    if (this.queue instanceof Pool) this.checkLimits(work);
    const { signal } = record.task;
    if (random.chance(0.1)) this.disturb(random);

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

/** Runs a property with the same cases every time, and no timer left over from the last. */
const check = (numRuns, property) =>
  fc.assert(property, {
    seed: 0,
    numRuns,
    unbiased: true,
    plugins: [fc.beforeEach(() => void vi.clearAllTimers())],
  });

const steps = sequence(
  fc.tuple(fc.constantFrom('enroll', 'enroll', 'enroll', 'disturb', 'wait'), choices),
  150,
);

test.for(Object.keys(QUEUES))(
  'a %s exceeds no limit, settles each task once and loses no result',
  { timeout: 60_000 },
  async (kind) => {
    const started = [];
    await check(
      60,
      fc.asyncProperty(steps, choices, async (steps, settings) => {
        const trial = new Trial(QUEUES[kind](settings.open()));
        let idle = false;
        await trial.run(steps);
        await Promise.race([trial.queue.idle().then(() => (idle = true)), advance()]);

        expect([trial.breaches, idle, timers()]).toEqual([[], true, 0]);
        for (const { task, endings, results, discards } of trial.records) {
          expect(endings).toEqual([task.status]);
          expect(discards).toBe(results - (task.status === 'done' ? 1 : 0));
        }
        started.push(trial.starts.length);
      }),
    );
    // Outside the property, or every failure would shrink to a trial that does nothing.
    expect(Math.min(...started)).toBeGreaterThan(10);
  },
);

const sometimes = (percent, arbitrary) =>
  fc.oneof(
    { withCrossShrink: true },
    { weight: 100 - percent, arbitrary: fc.constant(undefined) },
    { weight: percent, arbitrary },
  );

const maps = fc.record({
  /** How each item's action goes, and then its reader. */
  items: sequence(
    fc.record({
      duration: sometimes(70, fc.nat(20)),
      fails: sometimes(1, fc.constant(true)),
      readTime: sometimes(50, fc.nat(20)),
      breaks: sometimes(1, fc.constant(true)),
    }),
    30,
  ),
  /** Of a pool. Without it, the queue is a manager. */
  concurrency: sometimes(70, fc.integer({ min: 1, max: 5 })),
  ordered: fc.boolean(),
  buffer: fc.integer({ min: 1, max: 8 }),
  slowSource: fc.boolean(),
  terminateAt: sometimes(30, fc.nat(200)),
});

async function checkMap({ items, concurrency, ordered, buffer, slowSource, terminateAt }) {
  const queue = concurrency ? new Pool({ concurrency }) : new TaskManager();
  const source = counting(items.length);
  const [made, read, discarded] = [[], [], []];
  let widest = 0;

  function action(item) {
    const { duration, fails } = items[item];
    widest = Math.max(widest, source.pulled - read.length);
    const end = () => (fails ? fail() : (made.push(item), item));
    return duration === undefined ? end() : sleep(duration).then(end);
  }
  async function onResult(item) {
    const { readTime, breaks } = items[item];
    read.push(item);
    if (readTime !== undefined) await sleep(readTime);
    return breaks && 'break';
  }
  const results = queue.map(slowSource ? source.slowItems(2) : source.items(), action, {
    ordered,
    buffer,
    discard: (n) => discarded.push(n),
  });
  if (terminateAt !== undefined) sleep(terminateAt).then(() => queue.terminateAll());
  const ending = await finish(collect(results, onResult).catch((error) => error));

  if (!Array.isArray(ending) && ending !== boom) expect(ending.name).toBe('AbortError');
  expect([...read, ...discarded].sort()).toEqual(made.sort());
  if (ordered) expect(read).toEqual(range(read.length));
  // One more may be on its way to the reader.
  expect(widest).toBeLessThanOrEqual(buffer + 1);
  expect(source.closed).toBe(true);
  // A failure goes to `reportError` only if the reader left before it came to that.
  const mayBeUnread = items.some(({ fails }) => fails) && Array.isArray(ending);
  expect(mayBeUnread ? [[], [boom]] : [[]]).toContainEqual(takeReported());
}

test('a map keeps its bounds, and hands on or discards each result once', { timeout: 60_000 }, () =>
  check(300, fc.asyncProperty(maps, checkMap)),
);
