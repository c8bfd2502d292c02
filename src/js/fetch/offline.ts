import type { Core } from '../core/core.js';
import { set_held } from '../engine/generated/engine.js';
import type { Task } from '../task/task.js';

/** Chromium's workers know that they are back online, but get no event. */
const CHECK_INTERVAL = 1000;

export function isOffline(): boolean {
  return globalThis.navigator?.onLine === false;
}

/** The tasks that are kept from starting until the network is back. */
export class Offline {
  private readonly _tasks = new Set<Task>();
  private _timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly _core: Core) {
    _core._heldFor = 'online';
  }

  _add(task: Task): void {
    set_held(this._core._handle, task._id, true);
    if (this._tasks.add(task).size > 1) return;
    globalThis.addEventListener?.('online', this._check);
    this._timer = setTimeout(this._check, CHECK_INTERVAL);
  }

  _remove(task: Task): void {
    if (!this._tasks.delete(task) || this._tasks.size) return;
    globalThis.removeEventListener?.('online', this._check);
    clearTimeout(this._timer);
  }

  private readonly _check = (): void => {
    clearTimeout(this._timer);
    if (isOffline()) return void (this._timer = setTimeout(this._check, CHECK_INTERVAL));
    for (const task of this._tasks) {
      this._remove(task);
      if (!task._isSettled()) set_held(this._core._handle, task._id, false);
    }
    this._core._reconcile();
  };
}
