/** Turns calls into a message, and finds those that keep it from being sent. */

import { cloneError } from '../errors.js';
import { type Handler, Kind, TAG, type ToWorker } from '../protocol.js';
import type { Call } from './call.js';

/** Also tells each call its position. */
export function encode(calls: Call[]): ToWorker {
  const encoded: unknown[] = [];
  let last: Handler | undefined;
  let position = 0;
  for (const call of calls) {
    call._position = position++;
    encoded.push(call._handler === last ? 0 : call._handler, call._arguments.length);
    for (const argument of call._arguments) encoded.push(argument);
    last = call._handler;
  }
  return [TAG, Kind.Run, calls.length, encoded];
}

/** The calls whose own arguments cannot be cloned, or else all, each with its error. */
export function findUnsendable(calls: Call[], cause: unknown): Map<Call, Error> {
  const failures = new Map<Call, Error>();
  // A call that is alone may have a transfer list, without which its arguments would fail too.
  for (const call of calls.length > 1 ? calls : []) {
    try {
      structuredClone(call._arguments);
    } catch (cause) {
      failures.set(call, unsendable(call, cause));
    }
  }
  if (!failures.size) for (const call of calls) failures.set(call, unsendable(call, cause));
  return failures;
}

function unsendable({ _handler: handler }: Call, cause: unknown): Error {
  const callee = typeof handler === 'string' ? `"${handler}"` : 'the function';
  const problem = 'could not be cloned or transferred to the worker; a buffer may be detached';
  return cloneError(`the arguments of ${callee} ${problem}`, cause);
}
