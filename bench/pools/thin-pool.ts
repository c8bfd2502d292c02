/**
 * The least front that runs framelane's engine as a pool: no status, options, events or
 * cancelling. What the real front costs beyond it is the price of those.
 */
import {
  HAS_NO_ITEMS,
  HAS_ROOM,
  LINGER,
  NONE,
  WINDOW_FLAG_BITS,
} from '../../src/js/engine/generated/constants.ts';
import * as engine from '../../src/js/engine/generated/engine.js';
import { ensureWasm } from '../../src/js/engine/inline.ts';

interface Work<Job> {
  start(job: Job): Promise<number>;
  onResult(job: Job, result: number): void;
  onError(job: Job, error: unknown): void;
}

/** Each slot has one pair of reactions, which finish and poll in one crossing. */
function thinPool<Job>(concurrency: number, work: Work<Job>) {
  ensureWasm();
  const handle = engine.create(1, Infinity);
  engine.set_concurrency(handle, concurrency);
  const jobs: (Job | undefined)[] = [];
  const clock = performance;
  let waking = false;

  const free = Array.from({ length: concurrency }, () => {
    let id = 0;
    function onResult(result: number): void {
      work.onResult(jobs[id] as Job, result);
      goOn();
    }
    function onError(error: unknown): void {
      work.onError(jobs[id] as Job, error);
      goOn();
    }
    function goOn(): void {
      jobs[id] = undefined;
      const step = engine.poll(handle, id << 1, clock.now());
      if (step >= 0) return begin(step);
      free.push(begin);
      if (step === LINGER) fillSoon();
      else if (free.length === concurrency) arm();
    }
    function begin(step: number): void {
      void work.start(jobs[(id = step >> 4)] as Job).then(onResult, onError);
    }
    return begin;
  });

  function fillSlots(): void {
    let step;
    while ((step = engine.poll(handle, NONE, clock.now())) >= 0) free.pop()!(step);
    waking = false;
    if (step === LINGER) fillSoon();
    else arm();
  }

  function fillSoon(): void {
    if (!waking) void Promise.resolve().then(fillSlots);
    waking = true;
  }

  /** The engine has the event loop turn every few milliseconds, and is then called back. */
  function arm(): void {
    engine.arm(handle, wake, false, undefined, clock.now());
  }

  function wake(cause: number): void {
    engine.wake(handle, cause, clock.now());
    fillSlots();
  }

  function enroll(job: Job): void {
    jobs[engine.enroll(handle, 0) >> 1] = job;
    if (free.length > 0) fillSoon();
  }

  return { handle, enroll };
}

interface Call {
  action: (task: object) => Promise<number>;
  resolve(result: number): void;
  reject(error: unknown): void;
}

export function thinRun(concurrency: number): (action: Call['action']) => Promise<number> {
  const { enroll } = thinPool<Call>(concurrency, {
    start: (call) => call.action(call),
    onResult: (call, result) => call.resolve(result),
    onError: (call, error) => call.reject(error),
  });
  return (action) => new Promise((resolve, reject) => enroll({ action, resolve, reject }));
}

/** What an action is given to know its task by, and the least that cancelling it would take. */
interface Item {
  input: number;
  index: number;
  key: number;
}

/** A `map` pulls from any iterable as the engine's window makes room, and gives each item a task. */
export function thinMap(
  concurrency: number,
  action: (item: number, task: object) => Promise<number>,
) {
  let source: Iterator<number>;
  let results: number[];
  let [pulled, window] = [0, 0];
  let finish: (results: number[]) => void;
  let fail: (error: unknown) => void;
  const unsettled: (Item | undefined)[] = [];

  const { handle, enroll } = thinPool<Item>(concurrency, {
    start(item) {
      const result = action(item.input, item);
      if (engine.start_item(handle, window) & HAS_ROOM) pull();
      return result;
    },
    onResult({ index, key }, result) {
      results[index] = result;
      unsettled[key] = undefined;
      if (!(engine.settle_item(handle, window, key, true) & HAS_NO_ITEMS)) return;
      engine.close_window(handle, window);
      finish(results);
    },
    onError: (_, error) => fail(error),
  });

  function pull(): void {
    const next = source.next();
    if (next.done) return;
    const key = engine.insert_item(handle, window) >> WINDOW_FLAG_BITS;
    enroll((unsettled[key] = { input: next.value, index: pulled++, key }));
  }

  return (items: number[]) =>
    new Promise<number[]>((resolve, reject) => {
      [source, pulled, finish, fail] = [items.values(), 0, resolve, reject];
      results = new Array<number>(items.length);
      window = engine.open_window(handle, false, undefined, false);
      pull();
    });
}
