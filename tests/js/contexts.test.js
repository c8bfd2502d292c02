/** Whatever a task calls sees the `AsyncLocalStorage` of the call that added it. */

import { AsyncLocalStorage } from 'node:async_hooks';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { Pool, TaskGroup, TaskManager } from 'framelane';
import { scheduler } from 'framelane/post-task';
import { describe, expect, test } from 'vitest';
import { collect } from './sources.js';
import { boom, range } from './values.js';
import { advance, finish, log, never, sleep, spend } from './virtual-time.js';

const store = new AsyncLocalStorage();
const user = () => store.getStore();
const USERS = range(20);

/** What `use` gives for each user, all of them at once. */
const forEveryUser = (use) => finish(Promise.all(USERS.map((name) => store.run(name, use, name))));
const repeated = (times) => USERS.map((name) => Array(times).fill(name));

describe.each([
  ['a pool', () => new Pool({ concurrency: 2 })],
  ['a manager', () => new TaskManager()],
])('in %s', (_, make) => {
  test('an action does', async () => {
    const queue = make();
    expect(await forEveryUser(() => queue.run(() => sleep(1, user())))).toEqual(USERS);
  });

  test('an action that was added outside any store sees none', async () => {
    const queue = make();
    const first = store.run('first', () => queue.run(user));
    expect(await finish(Promise.all([first, queue.run(user)]))).toEqual(['first', undefined]);
  });

  test('each step of a generator does, async or not', async () => {
    const queue = make();
    function* steps() {
      const first = user();
      yield;
      return [first, user()];
    }
    async function* asyncSteps() {
      yield await sleep(1);
      return yield* steps();
    }
    for (const action of [steps, asyncSteps]) {
      expect(await forEveryUser(() => queue.run(action))).toEqual(repeated(2));
    }
  });

  test('each retry does, and the `when` before it, after a failure or a timeout', async () => {
    const queue = make();
    const seen = await forEveryUser(async () => {
      const seen = [];
      const action = ({ attempt }) => {
        seen.push(user());
        return attempt === 1 ? Promise.reject(boom) : attempt === 2 && sleep(100);
      };
      const when = () => seen.push(user()) > 0;
      await queue.run(action, { timeout: 50, retry: { attempts: 3, when } });
      return seen;
    });
    expect(seen).toEqual(repeated(5));
  });

  test("a map's source, options and items do, whoever reads the results", async () => {
    const queue = make();
    function* source() {
      for (let count = 0; count < 3; count++) yield [user()];
    }
    const each = (seen) => (seen.push(user()), {});
    const start = () => queue.map(source(), (seen) => [...seen, user()], { each, buffer: 1 });
    const maps = USERS.map((name) => store.run(name, start));
    const seen = await finish(
      store.run('reader', () => Promise.all(maps.map((map) => collect(map)))),
    );
    expect(seen.map((items) => items.flat())).toEqual(repeated(9));
  });

  test('its listeners, its clean-up and its discard do, whoever cancels it', async () => {
    const queue = make();
    const note = () => log.push(user());
    function* steps() {
      try {
        queue.pause();
        yield;
      } finally {
        note();
      }
    }
    store.run('owner', () => {
      queue.spawn(() => sleep(100), { discard: note }).on('abort', note);
      queue.spawn(steps);
    });
    await advance(50);
    await finish(store.run('stranger', () => queue.terminateAll()));
    expect(log).toEqual(['owner', 'owner', 'owner']);
  });
});

test("'task:stuck' and 'task:overrun' do", async () => {
  const note = () => log.push(user());
  const [pool, manager] = [
    new Pool().on('task:stuck', note),
    new TaskManager().on('task:overrun', note),
  ];
  const tasks = ['a', 'b'].map((name) =>
    store.run(name, () => (manager.spawn(() => spend(10)), pool.spawn(never))),
  );
  await advance(100);
  await finish(tasks.forEach((task) => task.abort()));
  expect(log).toEqual(['a', 'b', 'a', 'b']);
});

test('a task that has settled holds no store', async () => {
  setFlagsFromString('--expose-gc');
  const pool = new Pool();
  // The queue's own timer is made outside any store.
  pool.spawn(() => sleep(1));
  const ways = [
    () => pool.spawn(() => {}),
    () => pool.spawn(() => sleep(1)),
    () => pool.cancel(pool.spawn(never)),
  ];
  const stores = [];
  const tasks = ways.map((add) =>
    store.run((stores[stores.length] = new WeakRef({})).deref(), add),
  );
  await finish();
  await new Promise(setImmediate);
  runInNewContext('gc')();
  expect([stores.filter((held) => held.deref()), tasks.length]).toEqual([[], 3]);
});

test("a group's job does", async () => {
  const group = new TaskGroup({ key: String, concurrency: 2, run: () => sleep(1, user()) });
  expect(await forEveryUser((name) => group.request(name))).toEqual(USERS);
});

test('a posted task does, delayed or not', async () => {
  expect(await forEveryUser((name) => scheduler.postTask(user, { delay: name % 2 }))).toEqual(
    USERS,
  );
});
