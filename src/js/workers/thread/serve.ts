import { isMessage, Kind, TAG, type ToWorker } from '../protocol.js';
import { Handlers } from './handlers.js';
import type { Port } from './port.js';
import { Runner } from './runner.js';

/** Answers the pool from now until the worker ends. */
export function serve(port: Port, handlers: object): void {
  const runner = new Runner(port, new Handlers(port, handlers));
  port._listen({
    _onMessage(data) {
      if (!isMessage(data)) return;
      const message = data as ToWorker;
      if (message[1] === Kind.Run) runner._add(message);
      else if (message[1] === Kind.Cancel) runner._cancel(message[2]);
      else if (message[1] === Kind.Lapse) runner._endEpoch(message[2]);
      else runner._setUp(message[2], message[3]);
    },
    _onUnreadable: () => runner._fail('the worker could not read its arguments', undefined, true),
    _onError: (error) => runner._onUncaught(error),
    _onClose: (call) => runner._fail(`the worker called ${call}`),
  });
  port._holdLock((lock) => port._post([TAG, Kind.Ready, lock]));
}
