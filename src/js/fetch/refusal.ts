import type { Core } from '../core/core.js';
import { Overload } from '../engine/generated/constants.js';
import { note_refusal, note_throttled } from '../engine/generated/engine.js';
import { labelOf } from '../task/label.js';
import { State } from '../task/state.js';
import type { Download } from './download.js';
import { retryAfter } from './http.js';
import { DEFAULT_RETRY } from './retry.js';
import { HttpError } from './http-error.js';

/** Tells the engine of a 429 or a 503, and rejects the `others` that it says would wait in vain. */
export function onRefusal(
  core: Core,
  refused: Download,
  response: Response,
  others: Iterable<Download>,
): void {
  const { _partition: partition, attempt } = refused;
  const { status, headers } = response;
  const number = core._partitions?._numberOf(partition) as number;
  const overload =
    status === 429 ? Overload.Client : attempt > 1 ? Overload.Request : Overload.Server;
  // Whoever has given a number of attempts means it.
  if (status === 429 && refused._lazy?._options?.retry === DEFAULT_RETRY)
    note_throttled(core._handle, refused._id);
  if (!note_refusal(core._handle, number, overload, retryAfter(response), performance.now())) {
    for (const download of [...others]) {
      if (download._state !== State.Waiting || download._partition !== partition) continue;
      const message = `${labelOf(download)} was given up, since its server has status ${status} for over five minutes`;
      core._attempts._reject(
        download,
        new HttpError(message, new Response(null, { status, headers })),
      );
    }
  }
  core._reconcile();
}
