/** What a test's worker uses of its platform, on the web or in Node. */

const parent = globalThis.process?.getBuiltinModule('worker_threads').parentPort;

export const post = (message) => (parent ?? globalThis).postMessage(message);
export const close = () => (parent ? process.exit(3) : self.close());

export function listen(listener) {
  (parent ?? globalThis).addEventListener('message', ({ data }) => listener(data));
}
