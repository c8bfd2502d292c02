import { Task, TaskManager } from 'framelane';
import { beforeEach, expect, test } from 'vitest';
import { range } from './values.js';
import { installDisplay, log, never, sleep, spend, work } from './virtual-time.js';

let display;
beforeEach(() => void (display = installDisplay()));

function load(manager, count, cost, priority = 'normal') {
  for (const index of range(count)) manager.run(work(index, cost), { priority });
  return manager;
}

const tasksPerFrame = async (count) => (await display.frames(count)).map((frame) => frame.length);

function* steps(name, count, cost) {
  for (const step of range(count)) yield work(`${name}${step}`, cost)();
}

test('a frame gets 3 ms of work', async () => {
  load(new TaskManager(), 7, 1);
  expect(await tasksPerFrame(4)).toEqual([3, 3, 1, 0]);
});

test('the budget counts from the start of the slice, not of the frame', async () => {
  load(new TaskManager(), 7, 1);
  expect(await display.frame(5)).toHaveLength(3);
});

test('a step that is not expected to fit waits for the next frame', async () => {
  load(new TaskManager(), 3, 2);
  expect(await tasksPerFrame(3)).toEqual([1, 1, 1]);
});

test.for([0, 3])('with a budget of %d ms, an oversized task still runs', async (limit) => {
  load(new TaskManager({ processLimitTime: limit }), 2, 10);
  expect(await tasksPerFrame(2)).toEqual([1, 1]);
});

test('the budget can change while work waits', async () => {
  const manager = load(new TaskManager({ processLimitTime: 2 }), 20, 1);
  expect(await display.frame()).toHaveLength(2);
  manager.processLimitTime = 8;
  expect(await display.frame()).toHaveLength(8);
});

test('a step that outlasts the budget is an overrun, and stats count it', async () => {
  const manager = new TaskManager();
  const overruns = [];
  manager.on('task:overrun', (task, duration) => overruns.push([task.name, duration]));
  manager.run(work('a', 10), { name: 'slow' });
  manager.run(work('b', 1), { name: 'quick' });
  await display.frames(3);
  expect(overruns).toEqual([['slow', 10]]);
  expect(manager.stats).toEqual({
    frames: 2,
    tasks: 2,
    overruns: 1,
    lastSlice: 1,
    longestSlice: 10,
  });
});

test('an async action does not block the queue', async () => {
  const manager = new TaskManager();
  manager.run(never);
  manager.run(work('next'));
  expect(await display.frame()).toEqual(['next']);
});

test('a generator resumes ahead of later tasks of its priority, but behind higher ones', async () => {
  const manager = new TaskManager();
  manager.run(() => steps('g', 4, 1));
  manager.run(work('later'));
  expect(await display.frame()).toEqual(['g0', 'g1', 'g2']);
  manager.run(work('urgent'), { priority: 'critical' });
  expect(await display.frame()).toEqual(['urgent', 'g3', 'later']);
});

test("a generator's finally runs on cancel", async () => {
  const task = new Task('normal', function* () {
    try {
      yield* steps('g', 9, 3);
    } finally {
      log.push('finally');
    }
  });
  new TaskManager().enroll(task);
  await display.frame();
  task.abort();
  await display.frame();
  expect(log).toEqual(['g0', 'finally']);
});

test('a paused generator stops at its next yield', async () => {
  const manager = new TaskManager();
  manager.run(() => steps('g', 2, 3));
  await display.frame();
  manager.pause();
  expect(await display.frame()).toEqual([]);
  manager.resume();
  expect(await display.frame()).toEqual(['g1']);
});

test('the steps of an async generator share the budget', async () => {
  new TaskManager().run(async function* () {
    yield* steps('g', 7, 1);
  });
  expect(await tasksPerFrame(3)).toEqual([3, 3, 1]);
});

test.for([1, 4, 12])('%d callers of yield() share one budget', async (callers) => {
  const manager = new TaskManager();
  range(callers).forEach(async (caller) => {
    for (let left = 12 / callers; left > 0; left--) {
      await manager.yield();
      work(caller, 1)();
    }
  });
  expect(await tasksPerFrame(5)).toEqual([3, 3, 3, 3, 0]);
});

test('yield() in an async task goes on ahead of later tasks', async () => {
  const manager = new TaskManager();
  manager.run(async () => {
    spend(3);
    await manager.yield();
    log.push('rest');
  });
  manager.run(work('later'));
  expect(await display.frames(2)).toEqual([[], ['rest', 'later']]);
});

test('yield() after its frame is over waits for the next', async () => {
  const manager = new TaskManager();
  manager.run(async () => {
    await sleep(20);
    await manager.yield();
    log.push('rest');
  });
  expect(await display.frames(3)).toEqual([[], [], ['rest']]);
});

test('yield() waits at its priority', async () => {
  const manager = new TaskManager();
  manager.yield({ priority: 'idle' }).then(work('idle'));
  manager.run(work('normal'));
  expect(await display.frame()).toEqual(['normal', 'idle']);
});

test('yield() rejects when its signal aborts', async () => {
  const controller = new AbortController();
  const turn = new TaskManager().yield({ signal: controller.signal });
  controller.abort('left');
  await expect(turn).rejects.toBe('left');
});

test('a priority passed over for maxWait gets one turn in every frame', async () => {
  const manager = load(new TaskManager({ maxWait: 100 }), 100, 1, 'critical');
  for (let count = 0; count < 9; count++) manager.run(work('idle'), { priority: 'idle' });
  const turns = (await display.frames(9)).map((frame) => frame.filter((x) => x === 'idle').length);
  expect(turns).toEqual([0, 0, 0, 0, 0, 0, 1, 1, 1]);
});

test.for([
  [undefined, true],
  [Infinity, false],
])('with maxWait %s, starved work has run after 1.3 s: %s', async ([maxWait, ran]) => {
  const manager = load(new TaskManager({ maxWait }), 300, 1, 'critical');
  manager.run(work('idle'), { priority: 'idle' });
  await display.frames(50);
  expect(log).not.toContain('idle');
  await display.frames(20);
  expect(log.includes('idle')).toBe(ran);
});

test('a map shares the budget', async () => {
  const results = new TaskManager().map(range(7), (item) => work(item, 1)()).toArray();
  expect(await tasksPerFrame(3)).toEqual([3, 3, 1]);
  expect(await results).toEqual(range(7));
});
