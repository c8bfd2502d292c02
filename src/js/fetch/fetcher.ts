import { Caller } from '../core/callers.js';
import { POOL_RULES, type PoolOptions } from '../pool/options.js';
import { Pool } from '../pool/pool.js';
import { isObject } from '../support/is-object.js';
import * as is from '../support/validate.js';
import { rankAlone } from '../task/family.js';
import { cancelIfStale, isStale, link } from '../task/links.js';
import type { Listed, LocalPriority } from '../task/names.js';
import { checkOptions, TASK_RULES, type TaskOptions } from '../task/options.js';
import type { CheckedOptions } from '../task/record.js';
import { Download, type DownloadOwner } from './download.js';
import { DownloadTable, variantOf } from './download-table.js';
import { STALL } from './exchange.js';
import { Offline } from './offline.js';
import { Outgoing } from './outgoing.js';
import { onRefusal } from './refusal.js';
import { BACK_OFF, retryFor } from './retry.js';

/**
 * The options of a `Pool`, and what to fetch with.
 *
 * @example
 * ```ts
 * import { Fetcher, type FetcherOptions } from 'framelane/fetch';
 *
 * const options: FetcherOptions = { name: 'geocoder', rate: { limit: 1, per: 1000 } };
 * await new Fetcher(options).fetch('data:,Oslo');
 * ```
 */
export interface FetcherOptions<Priority = string> extends PoolOptions<Priority> {
  /** Default: the platform's. */
  fetch?: typeof fetch | undefined;
}

/**
 * What the platform's `fetch` takes, and what a task does.
 *
 * @example
 * ```ts
 * import { Fetcher, type FetchOptions } from 'framelane/fetch';
 *
 * const options: FetchOptions = { headers: { accept: 'text/plain' }, priority: 'critical' };
 * await new Fetcher().fetch('data:,style', options);
 * ```
 */
export interface FetchOptions<Priority = string>
  extends Omit<RequestInit, 'priority' | 'signal'>, TaskOptions<Response, Priority> {}

const FETCHER_RULES: is.Rules<FetcherOptions> = is.merged(POOL_RULES, { fetch: is.callable });

/**
 * A `Pool` that knows HTTP. It learns how many requests each origin takes, tries again what may pass,
 * and obeys `Retry-After`.
 *
 * @example
 * ```ts
 * import { Fetcher } from 'framelane/fetch';
 *
 * const network = new Fetcher();
 * const response = await network.fetch('data:,tile', { priority: 'critical' });
 * console.log(await response.text());
 * ```
 */
export class Fetcher<Priority extends string = LocalPriority> extends Pool<Priority> {
  /** @internal */ private readonly _table = new DownloadTable();
  /** @internal */ private readonly _owner: DownloadOwner;
  /** @internal */ private readonly _settings: CheckedOptions;

  constructor(options: FetcherOptions<Priority> | FetcherOptions = {}) {
    const { fetch: own, ...settings } = is.checked<FetcherOptions>(options, FETCHER_RULES);
    // Tabs have to agree on how many slots they share.
    const concurrency = settings.shared === undefined ? 'auto' : undefined;
    super({ concurrency, ...settings, retry: { ...BACK_OFF, ...(settings.retry as object) } });
    const { _core: core, _table: table } = this;
    this._settings = settings as CheckedOptions;
    const offline = new Offline(core);
    core._attempts._areObserved = true;
    core._dependents.add(table);
    this._owner = {
      _core: core,
      _fetch: own ?? ((input, init) => fetch(input, init)),
      _offline: offline,
      _onRefusal: (download, response) => onRefusal(core, download, response, table),
      _remove(download) {
        table._remove(download);
        offline._remove(download);
      },
    };
  }

  /**
   * Resolves once the whole body has arrived. A status that is not ok rejects with an `HttpError`.
   * Identical GETs that are under way share one download, and each caller gets its own `Response`.
   */
  fetch<Given extends string = string>(
    input: RequestInfo | URL,
    init: FetchOptions<Listed<Given, Priority>> = {},
  ): Promise<Response> {
    const { _core: core, _table: table } = this;
    core._checkOpen();
    const [requestInit, options] = split(input, init);
    const { signal, parent, priority, rank, ...rest } = options;
    const ties = { signal, parent, priority, rank };
    const caller = new Caller<Response>(
      core._priorities._resolve('normal', ties),
      rank ?? parent?.rank ?? 0,
    );
    core._priorities._laneOf(caller._priority);
    const request = new Outgoing(input, requestInit);
    const { promise } = caller;
    if (isStale(ties)) {
      cancelIfStale(caller, ties);
      return promise;
    }

    const variant = variantOf(request, rest);
    const known = table._find(request._url, variant);
    const download = known ?? this._insert(request, variant, caller, rest);
    link(download._openCallers()._add(caller), ties);
    if (known) download._openCallers()._reconcile();
    else core._notifyEnrolled(download);
    return promise;
  }

  /** @internal */
  private _insert(
    request: Outgoing,
    variant: string | undefined,
    { priority, rank }: Caller,
    own: CheckedOptions,
  ): Download {
    this._checkRoom();
    const { timeout = this._settings.timeout } = own;
    const retry = retryFor(request, this._settings.retry, own.retry);
    const download = new Download(this._owner, request, variant, timeout === undefined, priority);
    rankAlone(download, rank);
    this._core._insert(download, {
      partition: request._origin,
      ...own,
      timeout: timeout ?? STALL,
      retry,
    });
    this._table._add(download);
    return download;
  }
}

/** What is for the platform, and what is for the queue. */
function split(input: unknown, init: unknown): [RequestInit, CheckedOptions] {
  if (typeof input !== 'string' && !isObject(input))
    throw is.invalid('input', 'a URL or a Request', input);
  if (!isObject(init)) throw is.invalid('init', 'an object', init);
  const request: Record<string, unknown> = {};
  const task: Record<string, unknown> = {};
  for (const name in init) (Object.hasOwn(TASK_RULES, name) ? task : request)[name] = init[name];
  if (task.signal === undefined) task.signal = (input as { signal?: unknown }).signal;
  return [request, checkOptions(task) as CheckedOptions];
}
