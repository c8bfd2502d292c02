import { Pool, TaskManager } from 'framelane';
import { describe, expect, test, vi } from 'vitest';
import { collect, counting } from './sources.js';
import { boom, fail } from './values.js';
import { advance, finish, log, now, sleep, sleepUnlessAborted } from './virtual-time.js';

const slow = (item, { signal }) => sleepUnlessAborted(60_000, signal, item);
const discard = (result) => log.push(result);
const cancelled = { name: 'AbortError' };

describe.each([TaskManager, Pool])('in a $name', (Queue) => {
  describe.each(['items', 'slowItems'])('over endless %s', (kind) => {
    /** Expects the source to be closed, and no slow item to have run its course. */
    async function expectStopped(queue, source) {
      await finish(queue.idle());
      expect(source.closed).toBe(true);
      expect(now()).toBeLessThan(60_000);
    }

    test('leaving the loop cancels the rest and closes the source', async () => {
      const [queue, source] = [new Queue(), counting()];
      const results = queue.map(source[kind](5), (item, task) => item && slow(item, task));
      expect(await finish(collect(results, () => 'break'))).toEqual([0]);
      await expectStopped(queue, source);
    });

    test.for([
      ['toArray', (results) => results.toArray()],
      ['a loop', collect],
    ])('the first failure does too, without waiting its turn, in %s', async ([, read]) => {
      const [queue, source] = [new Queue(), counting()];
      const action = (item, task) => (item === 2 ? sleep(50).then(fail) : slow(item, task));
      await expect(finish(read(queue.map(source[kind](5), action)))).rejects.toBe(boom);
      await expectStopped(queue, source);
    });

    test.for(['signal', 'terminate', 'terminateAll', 'dispose'])('so does %s', async (way) => {
      const [queue, source, controller] = [new Queue(), counting(), new AbortController()];
      const results = queue.map(source[kind](5), slow, { signal: controller.signal }).settled();
      await advance(52);
      if (way === 'signal') controller.abort();
      else queue[way]('normal');
      await expect(results).rejects.toMatchObject(cancelled);
      await expectStopped(queue, source);
    });
  });

  test('terminating another priority leaves a map alone', async () => {
    const queue = new Queue();
    const results = queue.map([1, 2], slow).toArray();
    queue.terminate('idle');
    expect(await finish(results)).toEqual([1, 2]);
  });

  test.for(['toArray', 'settled'])(
    'a throwing source fails %s, and cancels the rest',
    async (read) => {
      async function* source() {
        yield 1;
        await sleep(50).then(fail);
      }
      await expect(finish(new Queue().map(source(), slow)[read]())).rejects.toBe(boom);
      expect(now()).toBe(50);
    },
  );

  test('an action can terminate its own map', async () => {
    const [queue, source] = [new Queue(), counting()];
    const results = queue.map(source.items(), (item) => item === 3 && queue.terminateAll());
    await expect(finish(results.toArray())).rejects.toMatchObject(cancelled);
    expect(source.closed).toBe(true);
  });
});

test('a synchronous source that throws fails its map', async () => {
  function* source() {
    yield 1;
    fail();
  }
  await expect(finish(new Pool().map(source(), slow).toArray())).rejects.toBe(boom);
});

test('a signal that has already aborted pulls nothing', async () => {
  const source = counting();
  const results = new Pool().map(source.items(), fail, { signal: AbortSignal.abort('left') });
  await expect(collect(results)).rejects.toBe('left');
  expect(source.pulled).toBe(0);
});

test('a slow reader gets the results before a failure, and then the failure', async () => {
  const results = new Pool().map([1, 2, 0], (item) => item || sleep(10).then(fail));
  await expect(finish(collect(results, (item) => sleep(50, log.push(item))))).rejects.toBe(boom);
  expect(log).toEqual([1, 2]);
});

test('buffered and late results go to discard when the loop is left', async () => {
  const results = new Pool().map([20, 10, 30], (item) => sleep(item, item), { discard });
  expect(await finish(collect(results, () => 'break'))).toEqual([20]);
  expect(log).toEqual([10, 30]);
});

test('when toArray fails, every result goes to discard', async () => {
  const action = (item) => sleep(item).then(() => (item === 20 ? fail() : item));
  const results = new Pool().map([10, 20, 30], action, { discard });
  await expect(finish(results.toArray())).rejects.toBe(boom);
  expect(log).toEqual([10, 30]);
});

test('results that are handed on are not discarded', async () => {
  await collect(new Pool().map([1, 2], (item) => item, { discard }));
  await new Pool().map([1, 2], (item) => item, { discard }).toArray();
  expect(log).toEqual([]);
});

test.for([0, 1])('a failure in stage %d stops the whole pipeline', async (failing) => {
  const source = counting();
  const stage = (index) => (item) => (index === failing && item === 9 ? fail() : sleep(5, item));
  const results = new Pool().map(new Pool().map(source.items(), stage(0)), stage(1));
  await expect(finish(results.toArray())).rejects.toBe(boom);
  expect(source.closed).toBe(true);
});

test('leaving a pipeline cancels the work that its last stage waits for', async () => {
  const onAbort = vi.fn();
  const first = new Pool().on('task:cancel', onAbort).map([0, 1], (n, task) => n && slow(n, task));
  await finish(
    collect(
      new Pool().map(first, (item) => item),
      () => 'break',
    ),
  );
  expect([onAbort.mock.calls.length, now()]).toEqual([1, 0]);
});

test("a stage that never starts on a result gives it to the earlier stage's discard", async () => {
  const manager = new TaskManager({ frames: 'manual' });
  const decoded = new Pool().map([1, 2, 3], (item) => item, { discard });
  const drawn = manager.map(decoded, () => {}).toArray();
  await advance();
  manager.tick(0);
  manager.terminateAll();
  await expect(finish(drawn)).rejects.toMatchObject(cancelled);
  expect(log.sort()).toEqual([2, 3]);
});

test('a result on its way to a stage that has just stopped goes to discard', async () => {
  const [first, second] = [new Pool(), new Pool()];
  first.on('task:process', () => second.terminateAll());
  const results = second.map(
    first.map([1], (item) => item, { discard }),
    fail,
  );
  await expect(finish(results.toArray())).rejects.toMatchObject(cancelled);
  expect(log).toEqual([1]);
});

test('a cancelled map discards the results that its reader has not come to', async () => {
  const controller = new AbortController();
  const results = new Pool().map([0, 1, 2], String, { signal: controller.signal, discard });
  const reader = results[Symbol.asyncIterator]();
  await finish(reader.next());
  controller.abort();
  await expect(reader.next()).rejects.toMatchObject(cancelled);
  expect(log.sort()).toEqual(['1', '2']);
});

test('an item that throws at once and waits to retry does not hold up the rest', async () => {
  const action = (item, { attempt }) => (attempt === 1 ? fail() : item);
  const retry = { attempts: 2, minDelay: 100, jitter: 'none' };
  expect(await finish(new Pool().map([0, 1, 2], action, { retry }).toArray())).toEqual([0, 1, 2]);
  expect(now()).toBe(100);
});
