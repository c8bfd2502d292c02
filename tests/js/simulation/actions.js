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

  async function obedient(world, record, end) {
    const { signal } = record.task;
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
];

/** One attempt at the record's work. */
export function act(world, record) {
  const { pick } = world.random;
  const end = onStart(world, record);
  spend(pick([0, 0, 0, 1, 4]));
  world.meddle(record.task);
  const shape = pick(SHAPES);
  world.note(`task ${record.id} is ${shape.name}`);
  const outcome = shape(world, record, end);
  // A generator that is closed before its first step never reaches its `finally`.
  const close = outcome.return?.bind(outcome);
  if (close) outcome.return = () => (end(), close());
  return outcome;
}

/** Runs work through `run`, and returns its promise. */
export function run(world, model, options) {
  const record = world.record(model, options);
  const action = (task) => {
    if (!record.task) world.follow(record, task);
    return act(world, record);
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
      const stage = world.someQueue('manager', 'pool', 'workers');
      await run(world, stage, { ...someOptions(world, stage), parent: task });
    }
  } finally {
    end();
  }
}

function someRetry(world) {
  const { between, pick } = world.random;
  const when = () => {
    world.meddleAndMaybeThrow(pick(world.live.filter(({ starts }) => starts))?.task);
    return pick([true, true, false, 0, 15]);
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
