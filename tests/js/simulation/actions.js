/** The application's side of a task: its options, and work of every shape. */

import { boom } from '../values.js';
import { sleep, sleepUnlessAborted, spend } from '../virtual-time.js';
import { onStart } from './checks.js';

const someDuration = ({ random }) => random.pick([0, 1, 5, 20, 90]);

function conclude(world, record) {
  world.meddle(record.task);
  const fails = world.random.chance(0.15);
  world.note(`task ${record.id} ${fails ? 'throws' : 'returns'}`);
  if (fails) throw boom;
  return world.produce(record);
}

const SHAPES = [
  function synchronous(world, record, end) {
    try {
      return conclude(world, record);
    } finally {
      end();
    }
  },

  async function deaf(world, record, end) {
    await (world.random.chance(0.3) ? undefined : sleep(someDuration(world)));
    end();
    return conclude(world, record);
  },

  async function obedient(world, record, end, { signal } = record.task) {
    signal.addEventListener('abort', () => world.meddle(record.task));
    await sleepUnlessAborted(someDuration(world), signal).finally(end);
    return conclude(world, record);
  },

  function* stepped(world, record, end) {
    try {
      while (world.random.chance(0.7)) {
        spend(world.random.between(0, 2));
        world.meddle(record.task);
        yield;
      }
    } finally {
      end();
      world.meddleAndMaybeThrow(record.task);
    }
    return conclude(world, record);
  },

  async function* steppedAsync(world, record, end) {
    try {
      while (world.random.chance(0.6)) {
        await sleep(world.random.between(0, 9));
        world.meddle(record.task);
        yield;
      }
    } finally {
      end();
      world.meddleAndMaybeThrow(record.task);
    }
    return conclude(world, record);
  },

  /** Two pools that wait for each other can lend nothing, so a tree keeps to one. */
  async function nesting(world, record, end, own) {
    const { between, chance, pick } = world.random;
    const { model, depth = 0, home = model.kind === 'pool' ? model : undefined } = record;
    const stage = () => {
      const queue = (chance(0.8) && home) || world.someQueue('manager');
      const options = { ...someOptions(world, queue), parent: own ?? record.task };
      return run(world, queue, options, { depth: depth + 1, home, stageOf: own && end.work });
    };
    try {
      await (chance(0.5) && sleep(someDuration(world)));
      const stages = Array.from({ length: depth < 3 ? between(1, 3) : 0 }, async () => stage());
      await Promise[pick(['all', 'allSettled'])](stages);
    } finally {
      end();
    }
    return conclude(world, record);
  },
];

/** One attempt at the record's work. `own` is the task that its action was given, if it was any. */
export function act(world, record, own) {
  const { pick } = world.random;
  const end = onStart(world, record);
  spend(pick([0, 0, 0, 1, 4]));
  world.meddle(record.task);
  const shape = pick(SHAPES);
  world.note(`task ${record.id} is ${shape.name}`);
  const outcome = shape(world, record, end, own);
  // A generator that is closed before its first step never reaches its `finally`.
  const close = outcome.return?.bind(outcome);
  if (close) outcome.return = () => (end(), close());
  return outcome;
}

/** Runs work through `run`, and returns its promise. */
export function run(world, model, options, family) {
  const record = Object.assign(world.record(model, options), family);
  const action = (task) => {
    if (!record.task) world.follow(record, task);
    return act(world, record, task);
  };
  const promise =
    model.kind === 'workers'
      ? model.queue.run('work', [record.id], options)
      : model.queue.run(action, options);
  return promise.then((result) => {
    world.check(result.id === record.id, "run gave another task's result");
    result.uses++;
  });
}

/** The job of a group: a few stages, each in any queue. */
export async function runJob(world, record, key) {
  const { model, task } = record;
  const end = onStart(world, record);
  const rival = world.live.find((other) => other.model === model && other.key === key);
  world.check(rival?.task.status !== 'running', 'a key has two jobs under way');
  if (rival) rival.key = undefined;
  record.key = key;
  try {
    world.meddle(task);
    while (world.random.chance(0.6)) {
      if (key > 0 && world.random.chance(0.4)) {
        await request(world, model, world.random.between(0, key - 1), { parent: task });
        continue;
      }
      const stage = world.someQueue('manager', 'pool', 'workers');
      await run(
        world,
        stage,
        { ...someOptions(world, stage), parent: task },
        { stageOf: end.work },
      );
    }
  } finally {
    end();
  }
  return key;
}

export async function request(world, model, key, options) {
  world.note('request', key, 'of', model.name, world.describe(options));
  world.markParent(options);
  model.isRequested = true;
  const caller = { model, key, options };
  // Whatever interferes from here on takes it out again.
  if (!options.parent && !options.signal) world.requests.add(caller);
  try {
    const promise = model.queue.request(key, options);
    caller.job = [...model.enrolled.keys()].findLast((job) => job.key === key);
    world.check((await promise) === key, "a request got another's result");
  } catch (error) {
    world.check(
      !world.requests.has(caller) || caller.job?.status !== 'abort',
      'a job was cancelled under its caller',
    );
    throw error;
  } finally {
    world.requests.delete(caller);
  }
}

function someRetry(world) {
  const { between, pick } = world.random;
  const when = () => {
    world.meddleAndMaybeThrow(pick(world.live.filter(({ starts }) => starts))?.task);
    const answer = pick([true, true, false, 0, 15]);
    return pick([answer, answer, null]) ?? sleep(between(0, 20), answer);
  };
  const jitter = pick(['full', 'equal', 'decorrelated', 'none']);
  return {
    attempts: between(1, 3),
    minDelay: between(0, 9),
    jitter,
    when: pick([when, undefined]),
  };
}

export function someOptions(world, model, subject) {
  const { between, chance, pick } = world.random;
  const choices = {
    priority: () => pick(model.priorities.filter((priority) => priority !== 'worker')),
    rank: () => between(-2, 2),
    signal: () => world.controller.signal,
    parent: () => world.someTask(subject),
    delay: () => between(0, 30),
    timeout: () => between(1, 30),
    retry: () => someRetry(world),
    weight: () => between(0, 4),
    partition: () => pick(['a', 'b', 'c']),
    affinity: () => between(0, 3),
    discard: () => (result) => {
      result.uses++;
      world.meddleAndMaybeThrow();
    },
  };
  const options = {};
  for (const name in choices) if (chance(0.25)) options[name] = choices[name]();
  return options;
}
