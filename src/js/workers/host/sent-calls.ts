import { within } from '../../support/context.js';
import { guard, report } from '../../support/report.js';
import { unpack } from '../errors.js';
import type { Call } from './call.js';

/** The calls that a worker has been sent, by their numbers. Word of one may come twice, and counts once. */
export class SentCalls extends Map<number, Call> {
  /** Those that were taken back without the worker's word. */
  private _presumed: Set<number> | undefined;

  /** `signed` is the call's number, negated if it failed. */
  _settle(signed: number, value: unknown): void {
    const number = Math.abs(signed);
    // That would mean that a silent journal had not been read to its end.
    if (this._presumed?.has(number)) report(new Error('a worker ran a call that was taken back'));
    const call = this._take(number);
    call?._announce();
    call?._end(signed < 0, signed < 0 ? unpack(value) : value);
  }

  _yield(number: number, value: unknown): void {
    const call = this.get(number);
    const onYield = call?._task._lazy?._options?.onYield;
    if (call && !call._abandoned) within(call._context, () => guard(onYield, value));
  }

  _take(number: number): Call | undefined {
    const call = this.get(number);
    this.delete(number);
    return call;
  }

  /** Its outcome may be in a report that is still on its way. */
  _markStarted(number: number): void {
    const call = this.get(number);
    if (call) call._mayHaveStarted = true;
  }

  /**
   * The worker will start no more. If it `knows`, it has reported on all but `running`. Those that it
   * has the buffers of stay until it returns them.
   */
  _takeBack(running: number, knows: boolean): void {
    const others = [...this.values()].filter(
      (call) => call._number !== running && (knows || !call._mayHaveStarted),
    );
    this._presumed = knows ? undefined : new Set(others.map((call) => call._number));
    for (const call of others) {
      if (call._transfer && !call._abandoned) call._isStranded = true;
      else this._take(call._number)?._putBack();
    }
  }

  _failAll(error: Error): void {
    const calls = [...this.values()];
    this.clear();
    for (const call of calls) call._fail(call._isStranded ? lostBuffers(error) : error);
  }
}

function lostBuffers(cause: Error): Error {
  const problem = 'the call never started, but the buffers that had been moved to it were lost';
  return new Error(`${problem} with its worker: ${cause.message}`, { cause });
}
