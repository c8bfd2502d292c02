/** Turns calls into messages. */

import { cloneError } from '../errors.js';
import { type Handler, NO_CALL, WANTS_BITS } from '../protocol.js';
import type { Call } from './call.js';

/** Whether the calls can share a message: they are numbered in order, and are to run in that order. */
export function continues(call: Call, last: Call): boolean {
  const follows = last._follows === NO_CALL ? NO_CALL : last._number;
  const isNext = call._number === last._number + 1 && call._follows === follows;
  return isNext && !call._goesAlone && !last._goesAlone;
}

export function encode(calls: Call[]): unknown[] {
  const encoded: unknown[] = [];
  let last: Handler | undefined;
  for (let index = 0; index < calls.length; index++) {
    const { _handler: handler, _arguments: args, _wants: wants } = calls[index] as Call;
    encoded.push(handler === last ? 0 : handler, (args.length << WANTS_BITS) | wants);
    for (let place = 0; place < args.length; place++) encoded.push(args[place]);
    last = handler;
  }
  return encoded;
}

export function unsendable(handler: Handler, cause: unknown): Error {
  const callee = typeof handler === 'string' ? `"${handler}"` : 'the function';
  const problem = 'could not be cloned or transferred to the worker; a buffer may be detached';
  return cloneError(`the arguments of ${callee} ${problem}`, cause);
}
