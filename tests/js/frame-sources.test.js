import { Task, TaskManager } from 'framelane';
import { expect, test, vi } from 'vitest';
import { range } from './values.js';
import {
  advance,
  Display,
  installDisplay,
  log,
  never,
  spend,
  timers,
  work,
} from './virtual-time.js';

/** The part of a document that says whether it can be seen. */
function installDocument(hidden) {
  const document = Object.assign(new EventTarget(), { hidden });
  vi.stubGlobal('document', document);
  return (hidden) =>
    Object.assign(document, { hidden }).dispatchEvent(new Event('visibilitychange'));
}

test('a manager asks for one frame while work waits, and for none while idle', async () => {
  const display = installDisplay();
  const manager = new TaskManager();
  const held = () => [display.requests.size, timers()];
  expect(held()).toEqual([0, 0]);
  for (const name of 'abc') manager.run(work(name));
  expect(display.requests.size).toBe(1);
  await display.frame();
  expect(held()).toEqual([0, 0]);
});

test('no frame is asked for while work is paused, delayed or awaited', async () => {
  const display = installDisplay();
  const manager = new TaskManager();
  manager.run(never);
  manager.run(never, { delay: 1000 });
  await display.frame();
  expect(display.requests.size).toBe(0);
  manager.run(never);
  manager.pause();
  expect(display.requests.size).toBe(0);
});

test('cancelling the last task withdraws the frame request', () => {
  const display = installDisplay();
  new TaskManager().enroll(new Task('normal', never)).abort();
  expect([display.requests.size, timers()]).toEqual([0, 0]);
});

test('where there are no frames, timers give a slice every 16 ms', async () => {
  const manager = new TaskManager();
  for (const index of range(9)) manager.run(work(index, 1));
  await advance(32);
  expect(log).toEqual(range(6));
});

test("work goes on when the global's frames stop coming", async () => {
  installDisplay();
  new TaskManager().run(work('a'));
  await advance(200);
  expect(log).toEqual(['a']);
});

test("an application's own source alone decides when frames come", async () => {
  const frames = new Display();
  new TaskManager({ frames }).run(work('a'));
  await advance(10_000);
  expect(await frames.frame()).toEqual(['a']);
});

test('the source can be swapped while work waits', async () => {
  const [screen, headset] = [new Display(), new Display()];
  const manager = new TaskManager({ frames: screen });
  manager.run(work('a'));
  manager.frames = headset;
  expect(screen.requests.size).toBe(0);
  expect(await headset.frame()).toEqual(['a']);
});

test('with manual frames, only tick runs work, and says whether more remains', async () => {
  const manager = new TaskManager({ frames: 'manual' });
  for (const index of range(9)) manager.run(work(index, 1));
  await advance(10_000);
  expect(log).toEqual([]);
  expect([manager.tick(), log.length]).toEqual([true, 3]);
  expect([manager.tick(1), log.length]).toEqual([true, 4]);
  expect([manager.tick(Infinity), log.length]).toEqual([false, 9]);
});

test("'pending' asks for each manual frame once", () => {
  const manager = new TaskManager({ frames: 'manual' }).on('pending', work('pending'));
  manager.run(work('a', 3));
  manager.run(work('b', 3));
  manager.tick();
  manager.tick();
  expect(log).toEqual(['pending', 'a', 'pending', 'b']);
});

test("'pending' waits for a delay to end", async () => {
  const manager = new TaskManager({ frames: 'manual' }).on('pending', work('pending'));
  manager.run(never, { delay: 100 });
  await advance(99);
  expect(log).toEqual([]);
  await advance(1);
  expect(log).toEqual(['pending']);
});

test("whenHidden: 'pause' holds work until the page is seen again", async () => {
  const display = installDisplay();
  const setHidden = installDocument(false);
  new TaskManager({ whenHidden: 'pause' }).run(work('a'));
  setHidden(true);
  await advance(10_000);
  expect([log, display.requests.size, timers()]).toEqual([[], 0, 0]);
  setHidden(false);
  expect(await display.frame()).toEqual(['a']);
});

test("the time for which whenHidden: 'pause' holds a task is not part of its timeout", async () => {
  const display = installDisplay();
  const setHidden = installDocument(false);
  function* endless() {
    for (;;) yield spend(3);
  }
  const manager = new TaskManager({ whenHidden: 'pause' });
  const task = manager.enroll(new Task('normal', endless), { timeout: 100 });
  task.promise.catch(() => {});
  await display.frames(2);
  setHidden(true);
  await advance(10_000);
  setHidden(false);
  await display.frames(3);
  expect(task.status).toBe('running');
  await display.frames(3);
  await expect(task.promise).rejects.toMatchObject({ name: 'TimeoutError' });
});

test("whenHidden: 'pause' also holds work while a visible page gets no frames", async () => {
  const display = installDisplay();
  new TaskManager({ whenHidden: 'pause' }).run(work('a'));
  await advance(10_000);
  expect([log, display.requests.size, timers()]).toEqual([[], 1, 0]);
  expect(await display.frame()).toEqual(['a']);
});

test("when another window's frames stop because it has closed, the global's take over", async () => {
  const display = installDisplay();
  const popup = Object.assign(new Display(), { closed: false });
  const manager = new TaskManager({ frames: popup });
  for (const name of 'abc') manager.run(work(name, 3));
  expect(await popup.frame()).toEqual(['a']);
  popup.closed = true;
  await advance(200);
  expect([log, popup.requests.size]).toEqual([['a', 'b'], 0]);
  expect(await display.frame()).toEqual(['c']);
});

test('work that is held for the frames of a window goes on once that has closed', async () => {
  const display = installDisplay();
  const popup = Object.assign(new Display(), { closed: false });
  new TaskManager({ frames: popup, whenHidden: 'pause' }).run(work('a'));
  await advance(5150);
  popup.closed = true;
  await advance(100);
  expect(await display.frame()).toEqual(['a']);
});
