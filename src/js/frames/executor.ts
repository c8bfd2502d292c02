import { type Attempt, taskOf } from '../core/attempt.js';
import type { Core } from '../core/core.js';
import type { Ending, Executor } from '../core/executor.js';
import { LocalExecutor } from '../core/local-executor.js';
import { titleOf } from '../core/trace.js';
import { NONE, Stat, StepKind } from '../engine/generated/constants.js';
import * as engine from '../engine/generated/engine.js';
import { type Context, within } from '../support/context.js';
import { report } from '../support/report.js';
import type { TaskPriority } from '../task/names.js';
import type { Task } from '../task/task.js';
import type { Settings } from './options.js';

/** The action of a `yield()`. Settling its promise is all that there is to do. */
export function resumeCaller(): void {}

/** Calls actions in a slice of each frame. */
export class SliceExecutor implements Executor {
  private readonly _local: LocalExecutor;
  /** Whether a task needs only to be started, unless there are listeners. */
  private readonly _isPlain: boolean;
  /** Whose step it was, should that turn out to have overrun. */
  private _lastEntry: Task | Attempt | undefined = undefined;
  private _lastContext: Context | undefined = undefined;
  /** When the first step of this run began, if it is being traced. */
  private _tracedSince: number | undefined = undefined;

  constructor(
    private readonly _core: Core,
    private readonly _options: Settings,
  ) {
    this._local = new LocalExecutor(_core);
    this._isPlain = !_options.trace && !_options.interleave;
  }

  _run(poll: () => void): void {
    poll();
    if (this._tracedSince !== undefined)
      this._core._track?._draw('slice', { start: this._tracedSince }, 'primary');
    this._tracedSince = undefined;
    if (!this._core._loop._suspended) this._lastEntry = this._lastContext = undefined;
  }

  _perform(kind: StepKind, id: number): Ending {
    if (kind === StepKind.Start && this._isPlain && !this._core._listeners) {
      const task = this._core._attempts._entries[id] as Task;
      if (task._action !== resumeCaller) return this._local._start(task, id);
    }
    return kind === StepKind.Overrun ? this._reportOverrun() : this._performWatched(kind, id);
  }

  _arm(wake: () => void): void {
    const { _handle: handle, _listeners: listeners } = this._core;
    const { frames } = this._options;
    const manual = frames === 'manual';
    const own = manual || frames === globalThis ? undefined : frames;
    try {
      if (engine.arm(handle, wake, manual, own, performance.now())) listeners?._emit('pending');
    } catch (error) {
      report(error);
    }
  }

  /** A slice cannot wait for an async source, so its items must be there already. */
  _looksAhead(priority: TaskPriority, asyncSource: boolean): boolean {
    return asyncSource || priority === 'worker';
  }

  private _performWatched(kind: StepKind, id: number): Ending {
    const { _core: core, _options: options } = this;
    const entry = core._attempts._entries[id] as Task | Attempt;
    const context = entry._context;
    const isAwaited =
      kind === StepKind.Start && (options.interleave || (entry as Task)._action === resumeCaller);
    const isTimed =
      kind <= StepKind.Resume && (options.trace || core._listeners?._has('task:step'));
    const ending = isTimed ? this._performTimed(kind, id, entry) : this._local._perform(kind, id);
    // Queued behind the caller, so that the next poll measures what it did.
    if (isAwaited) core._loop._letMicrotasksRun();
    // Storing a young object in an old one is not free, and only listeners hear of overruns.
    if (core._listeners) [this._lastEntry, this._lastContext] = [entry, context];
    return ending;
  }

  private _performTimed(kind: StepKind, id: number, entry: Task | Attempt): Ending {
    const { _core: core } = this;
    const task = taskOf(entry);
    const context = entry._context;
    const clock = performance;
    const title = core._track && titleOf(task);
    const start = clock.now();
    if (core._track) this._tracedSince ??= start;
    // Listeners may change the queue, so it has to be up to date.
    engine.end_step(core._handle, this._local._perform(kind, id));
    const duration = clock.now() - start;
    if (title !== undefined) core._track?._draw(title, { start, duration }, 'secondary');
    within(context, () => core._listeners?._emit('task:step', task, duration));
    return NONE;
  }

  private _reportOverrun(): Ending {
    const duration = engine.stat(this._core._handle, Stat.LastStep);
    const entry = this._lastEntry;
    const emit = () =>
      entry && this._core._listeners?._emit('task:overrun', taskOf(entry), duration);
    within(this._lastContext, emit);
    return NONE;
  }
}
