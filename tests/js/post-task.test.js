import { beforeEach, describe, expect, test, vi } from 'vitest';
import { boom, fail, range } from './values.js';
import {
  advance,
  finish,
  installDisplay,
  job,
  log,
  sleep,
  spend,
  timers,
  work,
} from './virtual-time.js';

let scheduler, getTaskManager, TaskController;

// The manager is made once for each copy of the module.
beforeEach(async () => {
  vi.resetModules();
  ({ scheduler, getTaskManager, TaskController } = await import('framelane/post-task'));
});

const post = (name, options) => scheduler.postTask(work(name), options);
const reasonOf = (promise) => finish(promise.then(() => 'fulfilled').catch((reason) => reason));

describe('postTask', () => {
  test('tasks run by priority, then by age, and never during the call', async () => {
    for (const round of [1, 2]) {
      post(`background ${round}`, { priority: 'background' });
      post(`default ${round}`);
      post(`blocking ${round}`, { priority: 'user-blocking' });
    }
    expect(log).toEqual([]);
    await finish();
    expect(log).toEqual(
      ['blocking', 'default', 'background'].flatMap((name) => [`${name} 1`, `${name} 2`]),
    );
  });

  test('the order is strict, however long a task has waited', async () => {
    post('background', { priority: 'background' });
    for (const index of range(500)) scheduler.postTask(work(index, 4));
    await finish();
    expect(log.indexOf('background')).toBe(500);
  });

  test.for([
    ['a plain', work('first')],
    ['an async', async () => work('first')()],
  ])('what awaits %s callback runs before the next task is chosen', async ([, callback]) => {
    scheduler.postTask(callback).then(() => post('urgent', { priority: 'user-blocking' }));
    post('second');
    await finish();
    expect(log).toEqual(['first', 'urgent', 'second']);
  });

  test('the callback gets no arguments and no this', async () => {
    const call = scheduler.postTask(function (...args) {
      return [this, args];
    });
    expect(await finish(call)).toEqual([undefined, []]);
  });

  test('what the callback throws is the rejection', async () => {
    expect(await reasonOf(scheduler.postTask(fail))).toBe(boom);
  });

  test('a generator is the result, and is not driven', async () => {
    const steps = (function* () {
      yield 'first';
    })();
    expect(await finish(scheduler.postTask(() => steps))).toBe(steps);
    expect(steps.next().value).toBe('first');
  });

  test('a promise is adopted, and the task is over before it settles', async () => {
    const controller = new TaskController();
    const result = scheduler.postTask(() => sleep(1000, 'late'), { signal: controller.signal });
    await advance(100);
    expect(getTaskManager().status.map(({ running }) => running)).toEqual([0, 0, 0]);
    controller.abort();
    expect(await finish(result)).toBe('late');
  });

  test.for([
    [['code'], 'callback must be a function'],
    [[fail, 5], 'options must be an object'],
    [[fail, { priority: 'normal' }], 'priority must be one of'],
    [[fail, { priority: null }], 'priority must be one of'],
    [[fail, { signal: null }], 'signal must be an AbortSignal'],
    [[fail, { signal: {} }], 'signal must be an AbortSignal'],
    ...[-1, NaN, Infinity, 2 ** 53].map((delay) => [[fail, { delay }], 'delay must be from']),
  ])('bad arguments reject with a TypeError: %o', async ([args, message]) => {
    const error = await reasonOf(scheduler.postTask(...args));
    expect(error).toBeInstanceOf(TypeError);
    expect(error.message).toContain(message);
  });

  test.for([null, { colour: 'red' }, { delay: '5' }, { delay: -0.5 }, { delay: null }])(
    'options are converted as a browser does: %o',
    async (options) => {
      expect(await finish(post('ran', options))).toBe('ran');
    },
  );
});

describe('delay', () => {
  test('a task does not start before its delay is over', async () => {
    const result = scheduler.postTask(job('late'), { delay: 100 });
    await advance(99);
    expect(log).toEqual([]);
    expect(await finish(result)).toBe('late');
  });

  test('the age of a task counts from the end of its delay', async () => {
    getTaskManager().frames = 'manual';
    post('delayed by 20', { delay: 20 });
    post('delayed by 10', { delay: 10 });
    post('at 0');
    await advance(15);
    post('at 15');
    await advance(15);
    getTaskManager().tick();
    await advance();
    expect(log).toEqual(['at 0', 'delayed by 10', 'at 15', 'delayed by 20']);
  });

  test('a delay too long for one timer is kept', async () => {
    const result = post('ran', { delay: 2 ** 32 });
    await advance(2 ** 32 - 1);
    expect(log).toEqual([]);
    expect(await finish(result)).toBe('ran');
  });

  test('an abort rejects at once, and leaves no timer', async () => {
    const controller = new AbortController();
    const result = post('never', { delay: 1000, signal: controller.signal });
    await advance(10);
    controller.abort(boom);
    await expect(result).rejects.toBe(boom);
    expect(timers()).toBe(0);
  });
});

describe('signals', () => {
  test.for([boom, null, 0])('an abort rejects a waiting task with its reason: %s', async (why) => {
    const controller = new AbortController();
    const result = post('never', { signal: controller.signal });
    controller.abort(why);
    expect(await reasonOf(result)).toBe(why);
    expect(log).toEqual([]);
  });

  test('a signal that has aborted already rejects', async () => {
    expect(await reasonOf(post('never', { signal: AbortSignal.abort(boom) }))).toBe(boom);
  });

  test('an abort from inside the callback rejects', async () => {
    const controller = new TaskController();
    const result = scheduler.postTask(() => controller.abort(), { signal: controller.signal });
    expect(await reasonOf(result)).toBe(controller.signal.reason);
  });

  test('a listener that stops the abort event does not save the task', async () => {
    const controller = new AbortController();
    controller.signal.addEventListener('abort', (event) => event.stopImmediatePropagation());
    const result = post('never', { signal: controller.signal });
    controller.abort(boom);
    expect(await reasonOf(result)).toBe(boom);
    expect(log).toEqual([]);
  });

  test('setPriority moves waiting tasks, which keep their age', async () => {
    const controller = new TaskController({ priority: 'background' });
    post('a');
    post('moved', { signal: controller.signal });
    post('b');
    controller.setPriority('user-visible');
    await finish();
    expect(log).toEqual(['a', 'moved', 'b']);
  });

  test('a priority of its own keeps a task from following its signal', async () => {
    const controller = new TaskController();
    post('fixed', { signal: controller.signal, priority: 'background' });
    post('plain');
    controller.setPriority('user-blocking');
    await finish();
    expect(log).toEqual(['plain', 'fixed']);
  });
});

describe('yield', () => {
  const yieldTwice = async () => {
    for (const step of [1, 2]) {
      post(`task ${step}`);
      await scheduler.yield();
      log.push(`resumed ${step}`);
    }
  };

  test.for([
    ['user-visible', ['resumed 1', 'resumed 2', 'task 1', 'task 2']],
    ['background', ['task 1', 'resumed 1', 'task 2', 'resumed 2']],
  ])('a %s task resumes first among its own priority', async ([priority, order]) => {
    await finish(scheduler.postTask(yieldTwice, { priority }));
    expect(log).toEqual(order);
  });

  test('outside a task it resumes between user-blocking and user-visible tasks', async () => {
    post('visible');
    post('blocking', { priority: 'user-blocking' });
    await finish(scheduler.yield().then(work('resumed')));
    expect(log).toEqual(['blocking', 'resumed', 'visible']);
  });

  test("a waiting continuation follows its signal's priority", async () => {
    const controller = new TaskController();
    scheduler.postTask(
      () => {
        scheduler.yield().then(work('resumed'));
        controller.setPriority('background');
      },
      { signal: controller.signal },
    );
    post('visible');
    await finish();
    expect(log).toEqual(['visible', 'resumed']);
  });

  test("it rejects when the task's signal aborts, and every time after that", async () => {
    const controller = new AbortController();
    const stubborn = async () => {
      await scheduler.yield();
      scheduler.postTask(() => controller.abort(boom), { priority: 'user-blocking' });
      try {
        await scheduler.yield();
      } catch (reason) {
        log.push(reason);
        await scheduler.yield();
      }
    };
    expect(await reasonOf(scheduler.postTask(stubborn, { signal: controller.signal }))).toBe(boom);
    expect(log).toEqual([boom]);
  });

  test('unrelated code that runs beside a continuation inherits nothing', async () => {
    const controller = new AbortController();
    const unrelated = range(6).map(async (depth) => {
      await post('earlier');
      while (depth--) await null;
      return scheduler.yield().then(() => 'unharmed');
    });
    const doomed = async () => {
      await scheduler.yield();
      controller.abort();
    };
    scheduler.postTask(doomed, { signal: controller.signal });
    expect(await finish(Promise.all(unrelated))).toEqual(Array(6).fill('unharmed'));
  });
});

describe('the manager', () => {
  test('its budget bounds the tasks of each frame', async () => {
    const display = installDisplay();
    getTaskManager().processLimitTime = 4;
    for (const index of range(5)) scheduler.postTask(work(index, 2));
    expect(await display.frames(3)).toEqual([[0, 1], [2, 3], [4]]);
  });

  test('its budget bounds a loop that yields', async () => {
    const display = installDisplay();
    scheduler.postTask(async () => {
      for (const index of range(5)) {
        log.push(index);
        spend(1);
        await scheduler.yield();
      }
    });
    expect(await display.frames(2)).toEqual([range(3), [3, 4]]);
  });

  test('tasks awaited one by one share a frame, and what awaits them counts', async () => {
    const display = installDisplay();
    (async () => {
      for (const index of range(5)) {
        await post(index);
        spend(1);
      }
    })();
    expect(await display.frames(2)).toEqual([range(3), [3, 4]]);
  });

  test('terminating a priority rejects its tasks with an AbortError', async () => {
    const result = post('never', { priority: 'background' });
    getTaskManager().terminate('background');
    expect((await reasonOf(result)).name).toBe('AbortError');
  });

  test('once it is disposed of, postTask and yield reject', async () => {
    getTaskManager().dispose();
    await expect(post('never')).rejects.toThrow('disposed');
    await expect(scheduler.yield()).rejects.toThrow('disposed');
  });
});
