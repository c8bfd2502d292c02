import type { Dependent } from '../core/dependents.js';
import { isObject } from '../support/is-object.js';
import type { Cancellation } from '../task/cancel.js';
import type { TaskPriority } from '../task/names.js';
import type { CheckedOptions } from '../task/record.js';
import type { Download } from './download.js';
import { isSafe } from './http.js';
import type { Outgoing } from './outgoing.js';

/** The downloads of one fetcher that have yet to settle, and which of them a new caller may join. */
export class DownloadTable implements Dependent {
  private readonly _all = new Set<Download>();
  private readonly _joinable = new Map<string, Map<string | undefined, Download>>();

  _find(url: string, variant: string | undefined): Download | undefined {
    const download = this._joinable.get(url)?.get(variant);
    return download?._isSettled() ? undefined : download;
  }

  [Symbol.iterator](): Iterator<Download> {
    return this._all.values();
  }

  _add(download: Download): void {
    const { _request: request, _variant: variant } = download;
    this._all.add(download);
    this._forgetIfChanged(request);
    if (variant === undefined) return;
    const variants = this._joinable.get(request._url) ?? new Map<string, Download>();
    this._joinable.set(request._url, variants.set(variant, download));
  }

  _remove(download: Download): void {
    const { _request: request, _variant: variant } = download;
    this._all.delete(download);
    this._forgetIfChanged(request);
    const variants = this._joinable.get(request._url);
    if (variants?.get(variant) === download) variants.delete(variant);
    if (!variants?.size) this._joinable.delete(request._url);
  }

  /** A download that others still want moves to their priority, and so outlives this one. */
  _withdraw(priority: TaskPriority, cancellation: Cancellation): void {
    for (const { _callers: callers } of this._all) {
      const leaving = callers?._select(priority);
      if (!leaving?.length) continue;
      cancellation._withdrawAll(leaving);
      if (callers?._leader()) callers._reconcile();
    }
  }

  /** Whoever reads after a write must not be given an answer from before it. */
  private _forgetIfChanged({ _method: method, _url: url }: Outgoing): void {
    if (!isSafe(method)) this._joinable.delete(url);
  }
}

const identities = new WeakMap<object, number>();
let lastIdentity = 0;

/** All but its URL that could change the answer to a request, or nothing if it is not to be shared. */
export function variantOf(request: Outgoing, options: CheckedOptions): string | undefined {
  if (request._method !== 'GET') return undefined;
  const { headers, ...init } = request._init;
  const { timeout, retry, partition, delay } = options;
  return [init, headers, retry, { timeout, partition, delay }].map(describe).join();
}

function describe(record: object = {}): string {
  const entries = Object.entries(record).filter(([, value]) => value !== undefined);
  return entries.length
    ? JSON.stringify(entries.map(([name, value]) => [name, identify(value)]).sort())
    : '';
}

function identify(value: unknown): string | number {
  if (!isObject(value) && typeof value !== 'function') return String(value);
  if (!identities.has(value)) identities.set(value, ++lastIdentity);
  return identities.get(value) as number;
}
