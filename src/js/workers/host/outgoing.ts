/** Turns calls into messages. */

import { cloneError } from '../errors.js';
import { type Handler, WANTS_BITS } from '../protocol.js';
import type { Call } from './call.js';

/** Splits calls into the runs that can share a message: numbered in order, and to be run in that order. */
export function batchesOf(calls: Call[]): Call[][] {
  const batches: Call[][] = [];
  let last: Call | undefined;
  for (const call of calls) {
    const continues =
      last &&
      call._follows === (last._follows && last._number) &&
      call._number === last._number + 1;
    if (continues && !call._goesAlone && !last?._goesAlone) batches.at(-1)?.push(call);
    else batches.push([call]);
    last = call;
  }
  return batches;
}

export function encode(calls: Call[]): unknown[] {
  const encoded: unknown[] = [];
  let last: Handler | undefined;
  for (const { _handler: handler, _arguments: args, _wants: wants } of calls) {
    encoded.push(handler === last ? 0 : handler, (args.length << WANTS_BITS) | wants);
    for (const argument of args) encoded.push(argument);
    last = handler;
  }
  return encoded;
}

export function unsendable(handler: Handler, cause: unknown): Error {
  const callee = typeof handler === 'string' ? `"${handler}"` : 'the function';
  const problem = 'could not be cloned or transferred to the worker; a buffer may be detached';
  return cloneError(`the arguments of ${callee} ${problem}`, cause);
}
