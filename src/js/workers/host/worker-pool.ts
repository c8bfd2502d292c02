import { NONE, StepKind } from '../../engine/generated/constants.js';
import { FUNCTION_WORKER_SOURCE } from '../../engine/generated/function-worker.js';
import type { MapOptions, Source } from '../../map/options.js';
import { Results } from '../../map/results.js';
import { priorities as checkPriorities } from '../../queue/priorities.js';
import { Queue } from '../../queue/queue.js';
import { DEFAULT_GRACE, defaultTerms } from '../../queue/slot-options.js';
import { type TaskOptions, type Terms, toTerms } from '../../task/options.js';
import { Call } from '../../task/state.js';
import { Task } from '../../task/task.js';
import * as is from '../../support/validate.js';
import { describe } from '../errors.js';
import { WORKER_POOL_RULES, type WorkerPoolOptions } from './options.js';
import { type Handler, USE_EXPOSE } from '../protocol.js';
import { RemoteAttempt } from './remote-attempt.js';
import { Remote } from './remote.js';

/** The handlers of a pool whose type was not given: any name, with any arguments. */
export type Handlers = Record<string, (...args: unknown[]) => unknown>;
export type ArgumentsOf<F> = F extends (...args: infer Args) => unknown ? Args : never;
export type ResultOf<F> = F extends (...args: never) => infer Returned
  ? Returned extends Generator<unknown, infer T, never> | AsyncGenerator<unknown, infer T, never>
    ? Awaited<T>
    : Awaited<Returned>
  : never;

const PRIORITIES = ['critical', 'essential', 'normal', 'worker', 'idle'];

const NO_TERMS: Terms = {};

let functionWorkerUrl: string | undefined;

/**
 * Runs tasks in Web Workers, which start on demand. Cancelling a task keeps its worker; only when
 * `grace` runs out is the worker terminated and replaced.
 *
 * @example
 * ```ts
 * import { WorkerPool } from 'framelane';
 *
 * // In an application: import type { handlers } from './worker.js';
 * const handlers = { area: (width: number, height: number) => width * height };
 *
 * const pool = new WorkerPool<typeof handlers>({
 *   create: () => new Worker(new URL('./worker.js', import.meta.url), { type: 'module' }),
 * });
 * export const area = (width: number, height: number) => pool.run('area', [width, height]);
 * ```
 */
export class WorkerPool<Api extends object = Handlers> extends Queue {
  /** @internal */ private readonly _create: (() => Worker) | undefined;
  /** @internal */ private readonly _startTimeout: number;
  /** @internal */ private readonly _remotes = new Map<number, Remote>();
  /** @internal Why the last worker was lost. */ private _lastLoss: Error | undefined;
  /** @internal */ private readonly _sources = new WeakMap<object, Handler>();
  /** @internal */ private _now = 0;

  constructor(options: WorkerPoolOptions = {}) {
    const settings = is.checked(options, WORKER_POOL_RULES);
    const { priorities = PRIORITIES, grace = DEFAULT_GRACE, startTimeout = 10_000 } = settings;
    // A WorkerTask has priority 'worker', so every pool must too.
    super(checkPriorities([...new Set([...priorities, 'worker'])], 'priorities'), grace);
    this._processEvent = 'worker-task:process';
    this._defaults = defaultTerms(settings);
    this._create = settings.create;
    this._startTimeout = startTimeout;
    this._engine.use_workers(
      settings.size,
      globalThis.navigator?.hardwareConcurrency,
      startTimeout,
    );
  }

  /** Calls an exposed handler, and returns the promise of its task. */
  run<K extends keyof Api>(
    name: K,
    args: ArgumentsOf<Api[K]>,
    options?: TaskOptions,
  ): Promise<ResultOf<Api[K]>> {
    if (!Array.isArray(args)) throw is.invalid('args', 'an array', args);
    const terms = toTerms(options);
    const task = new Task<ResultOf<Api[K]>>('worker', is.string(name, 'name') as never);
    task._priority = this._defaultPriority();
    task._value = args;
    task._flags = Call.Spread;
    const promise = task.promise;
    this._submit(task, terms);
    return promise;
  }

  /** Calls an exposed handler with each item, as `Pool.map` does a function. */
  map<K extends keyof Api, I extends ArgumentsOf<Api[K]>[0]>(
    source: Source<I>,
    name: K,
    options?: MapOptions<I>,
  ): Results<I, ResultOf<Api[K]>> {
    this._checkAction(is.string(name, 'name'));
    return new Results(this, source, name, options, this._defaultPriority());
  }

  /** @internal Every task has a handler to tell the engine of, so none goes without terms. */
  override _seat(task: Task, terms: Terms = NO_TERMS): void {
    this._checkAction(task._action);
    if (terms.transfer?.length && terms.retry && terms.retry.attempts > 1) {
      throw new TypeError('transfer cannot be used with retry: moved buffers cannot be sent again');
    }
    super._seat(task, terms);
  }

  /** @internal */
  _looksAhead(): boolean {
    return true;
  }

  /** @internal */
  _runningTasks(): Task[] {
    const calls = [...this._remotes.values()].flatMap((remote) => [
      ...remote._sent._calls,
      ...remote._outbox,
    ]);
    return calls.flatMap((call) => (call && !call._abandoned ? call._task : []));
  }

  /** @internal */
  _onLost(number: number, error: Error): void {
    this._remotes.delete(number);
    this._lastLoss = error;
    this._engine.worker_lost(number);
  }

  /** @internal */
  protected override _groupOf({ affinity }: Terms): number {
    return affinity === undefined ? NONE : hash(String(affinity));
  }

  /**
   * @internal The engine keeps 256 batch sizes, and a prime spreads hashes over them. A function is
   * known by the length of its source, which a new closure of it shares and which is free to read.
   */
  protected override _handlerOf(task: Task): number {
    const handler = this._handlerFor(task);
    return hash(typeof handler === 'string' ? handler : String(handler[0].length)) % 251;
  }

  /** @internal */
  protected override _drain(): void {
    // Posting can fail a task, which makes room for another.
    for (let again = true; again;) {
      this._readClock();
      super._drain();
      again = false;
      for (const remote of this._remotes.values()) {
        if (remote._outbox.length && remote._flush()) again = true;
      }
    }
  }

  /** @internal The calls of a batch leave together, so one reading of the clock serves them all. */
  protected override _poll(): number {
    return this._engine.poll_at(this._now);
  }

  /** @internal */
  protected override _perform(kind: StepKind, subject: number): void {
    if (kind === StepKind.Start) return super._perform(kind, subject);
    if (kind === StepKind.Spawn) {
      this._spawn(subject);
    } else if (kind === StepKind.StartTimedOut) {
      const message = `the worker did not call expose() within ${this._startTimeout} ms (startTimeout)`;
      this._remotes.get(subject)?._retire(new Error(message));
    } else if (kind === StepKind.Stalled) {
      this._remotes.get(subject)?._onStall();
    } else if (kind === StepKind.GraceOver) {
      const message =
        'the worker was terminated, because a cancelled task in it did not stop within grace';
      (this._entries[subject] as RemoteAttempt)._remote._retire(new Error(message));
    } else {
      super._perform(kind, subject);
    }
    // Every step but a start may run the application's code, for any length of time.
    this._readClock();
  }

  /** @internal */
  protected override _start(task: Task, id: number): void {
    const remote = this._remotes.get(this._engine.worker_of(id)) as Remote;
    task._begin();
    remote._outbox.push(
      this._adopt(new RemoteAttempt(task, id, remote, this._handlerFor(task), task._arguments())),
    );
  }

  /** @internal */
  protected override _refusal(): unknown {
    return this._lastLoss;
  }

  /** @internal The remotes stay listed, because the engine may yet find one late to start. */
  protected override _close(): void {
    for (const remote of this._remotes.values()) remote._close();
  }

  /** @internal On a thread that has just woken, one reading takes a twentieth of a round trip. */
  private _readClock(): void {
    this._now = this._engine.needs_time() ? performance.now() : 0;
  }

  /** @internal */
  private _defaultPriority(): string {
    return this._canInherit('normal') ? 'normal' : 'worker';
  }

  /** @internal */
  private _checkAction(action: unknown): void {
    if (typeof action === 'string' && !this._create) {
      throw new TypeError(
        `handler "${action}" needs a worker that exposes it: give the pool a create option`,
      );
    }
  }

  /** @internal */
  private _handlerFor({ _action: action }: Task): Handler {
    if (typeof action === 'string') return action;
    let handler = this._sources.get(action as object);
    if (!handler) this._sources.set(action as object, (handler = [String(action)]));
    return handler;
  }

  /** @internal */
  private _spawn(number: number): void {
    const likelyCause = this._create
      ? 'its script or one of its imports may be missing, blocked, or have a syntax error'
      : `a content security policy may forbid blob: workers; if so, ${USE_EXPOSE}`;
    try {
      const worker = (this._create ?? createFunctionWorker)();
      if (!worker?.postMessage) throw is.invalid('what create returns', 'a Worker', worker);
      this._remotes.set(number, new Remote(this, number, worker, likelyCause));
    } catch (cause) {
      this._onLost(
        number,
        new Error(`the worker failed to start: ${describe(cause)}; ${likelyCause}`, { cause }),
      );
    }
  }
}

function createFunctionWorker(): Worker {
  functionWorkerUrl ??= URL.createObjectURL(
    new Blob([FUNCTION_WORKER_SOURCE], { type: 'text/javascript' }),
  );
  return new Worker(functionWorkerUrl, { type: 'module', name: 'framelane' });
}

/** Keys that count up get numbers that count up, and so spread evenly over the workers. */
function hash(text: string): number {
  let hash = 0;
  for (let index = 0; index < text.length; index++)
    hash = (hash * 31 + text.charCodeAt(index)) & 0xffffff;
  return hash;
}
