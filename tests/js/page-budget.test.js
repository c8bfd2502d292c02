import { Task, TaskManager } from 'framelane';
import { scheduler } from 'framelane/post-task';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { range } from './values.js';
import {
  advance,
  Display,
  installDisplay,
  log,
  sleep,
  spend,
  timers,
  work,
} from './virtual-time.js';

let display;
beforeEach(() => void (display = installDisplay()));

/** A manager with tasks of 1 ms that each log `name`. */
function busy(name, { count = 500, priority = 'normal', cost = 1, ...options } = {}) {
  const manager = new TaskManager(options);
  for (let left = count; left > 0; left--) manager.enroll(new Task(priority, work(name, cost)));
  return manager;
}

const frames = async (count) => (await display.frames(count)).map((frame) => frame.join(''));

describe('several managers', () => {
  test('share one slice, and equals take turns', async () => {
    for (const name of 'abc') busy(name);
    expect(await frames(4)).toEqual(['aaa', 'bbb', 'ccc', 'aaa']);
  });

  test('pass on what one of them leaves', async () => {
    busy('a', { count: 1 });
    busy('b', { count: 1 });
    busy('c', { count: 2 });
    expect(await frames(2)).toEqual(['abc', 'c']);
    expect([display.requests.size, timers()]).toEqual([0, 0]);
  });

  test('get a slice as long as the largest limit, and each at most its own', async () => {
    busy('a', { processLimitTime: 2, priority: 'critical' });
    busy('b', { processLimitTime: 6, count: 8 });
    busy('c', { processLimitTime: 3, priority: 'idle' });
    expect(await frames(3)).toEqual(['aabbbb', 'aabbbb', 'aac']);
  });

  test('run the most urgent work first, whichever asked first', async () => {
    busy('i', { priority: 'idle', count: 2 });
    busy('n', { count: 2 });
    busy('c', { priority: 'critical', count: 2 });
    busy('e', { priority: 'essential', count: 2 });
    expect(await frames(3)).toEqual(['cce', 'enn', 'ii']);
  });

  test('give way in the middle of a slice, once what is left is less urgent', async () => {
    const manager = busy('c', { priority: 'critical', count: 1 });
    manager.run(work('i', 1), { priority: 'idle' });
    busy('n', { count: 1 });
    expect(await frames(1)).toEqual(['cni']);
  });

  test('give way to urgent work that a step has just added elsewhere', async () => {
    const [background, urgent] = [new TaskManager(), new TaskManager()];
    background.run(() => void urgent.run(work('u'), { priority: 'critical' }));
    background.run(work('b'));
    expect(await frames(1)).toEqual(['ub']);
  });

  test('notice urgent work that comes to one which was already waiting', async () => {
    const manager = busy('i', { priority: 'idle' });
    busy('n');
    await frames(2);
    manager.run(work('c', 1), { priority: 'critical' });
    expect(await frames(1)).toEqual(['cnn']);
  });

  test("count other names as normal, and map postTask's onto the defaults", async () => {
    busy('i', { priority: 'idle', count: 1, cost: 0 });
    busy('x', { priorities: ['near'], priority: 'near', count: 1, cost: 0 });
    busy('e', { priority: 'essential', count: 1, cost: 0 });
    scheduler.postTask(work('b'), { priority: 'background' });
    scheduler.postTask(work('u'), { priority: 'user-blocking' });
    const [frame] = await frames(1);
    expect(frame).toMatch(/^uex(ib|bi)$/);
  });

  test('each get a step for every maxWait that they are passed over', async () => {
    busy('c', { priority: 'critical' });
    busy('a', { priority: 'idle', maxWait: 200 });
    busy('s', { priority: 'idle', maxWait: Infinity });
    const all = (await frames(50)).join('');
    expect([all.match(/a/g).length, all.includes('s')]).toEqual([4, false]);
  });

  test('do not all take those steps in one frame', async () => {
    busy('c', { priority: 'critical' });
    for (let count = 0; count < 30; count++) busy('i', { priority: 'idle', maxWait: 200 });
    const all = await frames(18);
    expect(all.join('').match(/i/g)).toHaveLength(30);
    expect(Math.max(...all.map((frame) => frame.length))).toBe(8);
  });

  test("with 'auto' give the spare time to the most urgent", async () => {
    busy('i', { processLimitTime: 'auto', priority: 'idle' });
    busy('c', { processLimitTime: 'auto', priority: 'critical' });
    await frames(10);
    expect(new Set(log)).toEqual(new Set('c'));
    expect(log.length).toBeGreaterThan(100);
  });

  test('share only with those that have the same source', async () => {
    const headset = new Display();
    busy('a');
    busy('b', { frames: headset });
    expect([await display.frame(), await headset.frame()]).toEqual([[...'aaa'], [...'bbb']]);
  });

  test('share the timers that stand in for frames', async () => {
    vi.stubGlobal('requestAnimationFrame', undefined);
    for (const name of 'abc') {
      busy(name);
      await advance(5);
    }
    await advance(145);
    expect(log).toHaveLength(30);
  });

  test('go on when the one that was next is paused or disposed', async () => {
    const [paused, disposed] = [...'pd'].map((name) => busy(name, { priority: 'critical' }));
    busy('n');
    paused.pause();
    disposed.dispose();
    expect(await frames(1)).toEqual(['nnn']);
  });

  test('pay for a manual tick, which is never refused', async () => {
    const manual = busy('m', { frames: 'manual', priority: 'idle' });
    busy('n');
    await display.frame();
    await advance(10);
    manual.tick(2);
    expect(log.join('')).toBe('nnnmm');
    expect(await frames(2)).toEqual(['n', 'nnn']);
  });
});

describe('work that arrives within a frame', () => {
  test('runs in it: sixty awaited tasks take one frame', async () => {
    const manager = new TaskManager();
    void (async () => {
      for (const index of range(60)) await manager.run(work(index));
    })();
    expect(await display.frame()).toEqual(range(60));
  });

  test('does not go on for ever on a clock that stands still', async () => {
    const manager = new TaskManager();
    let isStopped = false;
    void sleep(20).then(() => (isStopped = true));
    const loop = (async () => {
      for (let count = 0; count < 200_000; count++)
        if (await manager.run(() => isStopped)) return 'stopped';
    })();
    await display.frames(2);
    expect(await loop).toBe('stopped');
  });

  const deeply = async (promise, depth) => (depth ? await deeply(promise, depth - 1) : promise);

  test.for([0, 20])('is charged for the code that awaited, %d calls deep', async (depth) => {
    const manager = new TaskManager();
    void (async () => {
      for (;;) {
        await deeply(manager.run(work('x')), depth);
        spend(1);
      }
    })();
    expect(await frames(3)).toEqual(['xxx', 'xxx', 'xxx']);
  });

  test('waits for the next if the code that awaited has spent the budget', async () => {
    const manager = new TaskManager();
    void (async () => {
      for (;;) {
        await manager.run(work('x'));
        spend(5);
      }
    })();
    await display.frame();
    await advance(5);
    expect(log).toEqual(['x']);
  });

  test('from a later task gets what is left of the budget', async () => {
    const manager = busy('a', { count: 1 });
    await display.frame();
    void sleep(8).then(() => range(5).forEach(() => manager.run(work('b', 1))));
    await advance(9);
    expect(log.join('')).toBe('abb');
  });

  test('does not run on into the next frame', async () => {
    const manager = busy('a', { count: 1, cost: 0 });
    await display.frame();
    await advance(16);
    range(5).forEach(() => manager.run(work('b', 1)));
    await advance(1);
    expect(log.join('')).toBe('ab');
  });

  test("starts at once with 'auto', though there has been no frame", async () => {
    expect(await new TaskManager({ processLimitTime: 'auto' }).run(() => 'ran')).toBe('ran');
    await advance();
    expect([display.requests.size, timers()]).toEqual([0, 0]);
  });
});

describe('weightPerFrame', () => {
  const load = (manager, weights, options) =>
    weights.forEach((weight) => manager.run(work(weight), { weight, ...options }));

  test('bounds the weight of each frame, but for its first step', async () => {
    load(new TaskManager({ weightPerFrame: 5 }), [2, 3, 1, 9, 4, 2]);
    expect(await frames(6)).toEqual(['23', '1', '9', '4', '2', '']);
  });

  test('charges each step of a generator, and 1 by default', async () => {
    const manager = new TaskManager({ weightPerFrame: 4 });
    function* steps(name) {
      for (;;) yield log.push(name);
    }
    const heavy = manager.enroll(new Task('normal', steps, 'h'), { weight: 2 });
    manager.enroll(new Task('idle', steps, 'l'));
    expect(await frames(2)).toEqual(['hh', 'hh']);
    heavy.abort();
    expect(await frames(2)).toEqual(['llll', 'llll']);
  });

  test('counts work that arrives later in the frame', async () => {
    const manager = new TaskManager({ weightPerFrame: 5 });
    load(manager, [4]);
    await display.frame();
    await advance(5);
    load(manager, [1, 2]);
    await advance(1);
    expect(log).toEqual([4, 1]);
  });

  test('leaves the time to other managers', async () => {
    load(new TaskManager({ weightPerFrame: 1 }), [1, 1], { priority: 'critical' });
    busy('n');
    expect(await frames(1)).toEqual(['1nnn']);
  });

  test('holds for a priority that is owed a step, which then goes first', async () => {
    const manager = new TaskManager({ weightPerFrame: 5, maxWait: 0 });
    load(manager, [5, 5, 5]);
    load(manager, [3], { priority: 'idle' });
    expect(await frames(4)).toEqual(['5', '3', '5', '5']);
  });

  test('can be assigned, and refuses what is not above 0', async () => {
    const manager = new TaskManager();
    expect(manager.weightPerFrame).toBe(Infinity);
    load(manager, [1, 1, 1]);
    manager.weightPerFrame = 2;
    expect(() => (manager.weightPerFrame = 0)).toThrow('weightPerFrame must be more than 0, not 0');
    expect([manager.weightPerFrame, await frames(2)]).toEqual([2, ['11', '1']]);
  });
});
