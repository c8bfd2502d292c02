import { vi } from 'vitest';
import { advance, finish, now, spend, takeReported } from '../virtual-time.js';
import { checkBetweenOperations, checkDisposed, checkIdle } from './checks.js';
import { OPERATIONS, setPaused } from './operations.js';
import { addQueue, KINDS } from './queues.js';
import { World } from './world.js';

/** Those that callbacks make are on top of these. */
export const OPERATIONS_PER_EPISODE = 250;

/** Makes queues, uses them at random and lets them drain. Returns the faults that it found. */
export async function runEpisode(seed) {
  // From time 0, so that an episode plays the same alone as after others.
  spend(-now());
  const world = new World(seed, OPERATIONS);
  const onRejection = (error) => world.check(false, `unhandled ${error?.stack ?? error}`);
  const { random } = Math;
  // The engine seeds its jitter from this.
  Math.random = () => world.random.between(0, 999) / 1000;
  process.on('unhandledRejection', onRejection);
  try {
    await operate(world);
    await drain(world);
  } catch (error) {
    world.check(false, error.stack);
  }
  process.off('unhandledRejection', onRejection);
  Math.random = random;
  for (const error of takeReported()) world.checkError(error);
  vi.clearAllTimers();
  return world.faults;
}

async function operate(world) {
  const { chance, pick } = world.random;
  for (const kind of [...KINDS, 'manager', 'pool']) addQueue(world, kind);
  const pace = pick([0.05, 0.2, 0.5]);
  for (let done = 0; done < OPERATIONS_PER_EPISODE; done++) {
    world.operate();
    if (chance(pace)) await advance(pick([0, 1, 5, 16, 50]));
    checkBetweenOperations(world);
  }
}

async function drain(world) {
  world.calm = true;
  for (const model of world.queues) {
    if (model.queue.frames === 'manual') model.queue.frames = globalThis;
    if (model.paused) setPaused(model, false);
    world.await(`the last idle() of a ${model.kind}`, model.queue.idle());
  }
  await finish();
  checkBetweenOperations(world);
  // Nothing read the results of these until now, so that their tasks could stay plain.
  for (const { task, id, enrolledAt } of world.records) {
    if (enrolledAt === undefined) continue;
    world.await("a task's promise", task.promise, (result) => {
      world.check(result.id === id, "a task got another's result");
      result.uses++;
    });
  }
  await advance();
  checkIdle(world);
  for (const { queue } of world.queues) queue.dispose();
  checkDisposed(world);
}
