/** By shape, since a queue may come from another build, and a container from another window. */

import { isObject } from '../support/is-object.js';
import { invalid } from '../support/validate.js';

function isQueue(value: unknown): boolean {
  if (!isObject(value)) return false;
  return ['inspect', 'on', 'off'].every((method) => typeof value[method] === 'function');
}

const isElement = (value: unknown): value is Element => isObject(value) && value.nodeType === 1;

export function checkArguments(queues: unknown, options: unknown): void {
  if (!Array.isArray(queues)) throw invalid('queues', 'an array of queues', queues);
  for (const [index, queue] of queues.entries()) {
    if (!isQueue(queue))
      throw invalid(`queues[${index}]`, 'a TaskManager, Pool, WorkerPool or TaskGroup', queue);
  }
  if (isElement(options)) throw new TypeError('options must be { container }, not an element');
  if (!isObject(options)) throw invalid('options', 'an object', options);
  const { container, ...others } = options;
  const [unknown] = Object.keys(others);
  if (unknown !== undefined)
    throw new TypeError(`unknown option "${unknown}"; showInspector has container`);
  if (container !== undefined && !isElement(container))
    throw invalid('container', 'an element', container);
  if (typeof document === 'undefined')
    throw new TypeError('showInspector needs a document; without one, use queue.inspect()');
  if (container && !container.ownerDocument.defaultView)
    throw new TypeError('container must be in a document that has a window');
}
