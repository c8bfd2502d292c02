import type { Attempt } from '../core/attempt.js';
import { Callers } from '../core/callers.js';
import type { Core } from '../core/core.js';
import * as engine from '../engine/generated/engine.js';
import { ignore } from '../support/deferred.js';
import { labelOf } from '../task/label.js';
import type { TaskPriority } from '../task/names.js';
import { State } from '../task/state.js';
import { Task } from '../task/task.js';
import { perform } from './exchange.js';
import { isOverloaded } from './http.js';
import { HttpError } from './http-error.js';
import { isOffline, type Offline } from './offline.js';
import type { Outgoing } from './outgoing.js';

/** What a download needs of its fetcher. */
export interface DownloadOwner {
  readonly _core: Core;
  readonly _fetch: typeof fetch;
  readonly _offline: Offline;
  _onRefusal(download: Download, response: Response): void;
  _remove(download: Download): void;
}

/** The task for one request, which any number of callers may want. */
export class Download extends Task<Response> {
  _callers: Callers | undefined = undefined;

  constructor(
    private readonly _owner: DownloadOwner,
    readonly _request: Outgoing,
    /** Equal for requests to one URL that may share their answer. */
    readonly _variant: string | undefined,
    /** Whether its timeout counts from its last progress, and not from its start. */
    private readonly _timesSilence: boolean,
    priority: TaskPriority,
  ) {
    super(priority, ignore as never);
  }

  override get name(): string {
    return super.name ?? this._request._label;
  }

  _openCallers(): Callers {
    return (this._callers ??= new Callers(this._owner._core, this));
  }

  _label(): string {
    const { _label: request } = this._request;
    return this.name === request ? request : `task "${this.name}" (${request})`;
  }

  /** A body can be read once. */
  _copyOutcome(count: number): unknown[] {
    const value = this._value;
    if (this._state === State.Done) return copies(value as Response, count);
    if (this._state !== State.Failed || !(value instanceof HttpError)) return [];
    const [, ...others] = copies(value.response, count);
    return [value, ...others.map((response) => new HttpError(value.message, response))];
  }

  get _partition(): string {
    return this._lazy?._options?.partition as string;
  }

  /** One that does no harm is tried even offline: a cache, a service worker or localhost may answer. */
  override _invoke(): Promise<Response> {
    const { signal } = this;
    const isRepeatable = this._request._isRepeatable();
    if (!isRepeatable && isOffline()) return Promise.resolve().then(() => this._putOff(signal));
    return this._exchange(signal).catch((error: unknown) => {
      if (error instanceof TypeError && isRepeatable && isOffline()) return this._putOff(signal);
      throw error;
    });
  }

  override _onSettled(): boolean {
    this._owner._remove(this);
    return !!this._callers?._settle();
  }

  private _exchange(signal: AbortSignal): Promise<Response> {
    const { _owner: owner, _id: id } = this;
    return perform({
      _request: this._request,
      _signal: signal,
      _priority: fetchPriority(this._priority, owner._core._priorities._names),
      _fetch: owner._fetch,
      _label: () => labelOf(this),
      _onProgress: (allowance = 0) => {
        // Once the attempt is over, its id may be another's.
        if (this._timesSilence && !signal.aborted && this._state === State.Running)
          engine.restart_timeout(owner._core._handle, id, performance.now() + allowance);
      },
      _onHeaders: (response) => {
        if (isOverloaded(response) && !signal.aborted) owner._onRefusal(this, response);
      },
    });
  }

  /** The attempt does not count, so it never ends. */
  private _putOff(signal: AbortSignal): Promise<never> {
    signal.throwIfAborted();
    const { _core: core, _offline: offline } = this._owner;
    offline._add(this);
    core._attempts._putBack(core._attempts._entries[this._id] as Attempt);
    core._reconcile();
    return new Promise(ignore);
  }
}

/** A clone reads through its source, so they form a tree: a chain of thousands would overflow the stack. */
function copies(response: Response, count: number): Response[] {
  let all = [response];
  while (all.length < count)
    all = all.concat(all.slice(0, count - all.length).map((source) => source.clone()));
  return all;
}

/** By where it stands to `'normal'`, or to the middle of a list without that. */
function fetchPriority(priority: TaskPriority, names: readonly TaskPriority[]): RequestPriority {
  const normal = names.includes('normal') ? names.indexOf('normal') : (names.length - 1) / 2;
  const lane = names.indexOf(priority);
  return lane < normal ? 'high' : lane > normal ? 'low' : 'auto';
}
