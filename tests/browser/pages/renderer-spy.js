/** Runs before an example's own scripts, and lets a test hold its requests and its frames. */

const platform = { fetch: fetch.bind(window), frame: requestAnimationFrame.bind(window) };

const spy = (globalThis.spy = {
  /** The tiles asked for, in order. Each is `'held'`, and then `'answered'` or `'aborted'`. */
  requests: [],
  /** The bytes of texture uploaded in each frame that uploaded any. */
  uploads: [],
  errors: [],
  isHolding: true,

  /** Answers the held requests, and from now on every other, with `status` if there is one. */
  release(status) {
    Object.assign(spy, { isHolding: false, status });
    for (const request of spy.requests) request.answer();
  },

  /** Withholds frames until the function that it returns is called. */
  holdFrames() {
    heldFrames = [];
    return () => {
      for (const callback of heldFrames) platform.frame(callback);
      heldFrames = undefined;
    };
  },

  async until(condition) {
    const deadline = performance.now() + 30_000;
    while (!condition()) {
      if (performance.now() > deadline) throw new Error(`never came true: ${condition}`);
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
  },

  /** What the page's header says. */
  counts() {
    const text = document.querySelector('#requests').value;
    const [requested = 0, loaded = 0, cancelled = 0] = text.match(/\d+/g)?.map(Number) ?? [];
    return { requested, loaded, cancelled };
  },
});

window.fetch = (url, init) => {
  const match = /(\d+)-(\d+)\.mvt$/.exec(url);
  if (!match) return platform.fetch(url, init);
  const { promise, resolve, reject } = Promise.withResolvers();
  const request = { x: Number(match[1]), y: Number(match[2]), state: 'held' };
  const end = (state, action) => () => {
    if (request.state !== 'held') return;
    request.state = state;
    action();
  };
  const respond = () =>
    spy.status ? new Response(null, { status: spy.status }) : platform.fetch(url, init);
  request.answer = end('answered', () => resolve(respond()));
  init.signal.onabort = end('aborted', () => reject(init.signal.reason));
  spy.requests.push(request);
  if (!spy.isHolding) request.answer();
  return promise;
};

let heldFrames;
window.requestAnimationFrame = (callback) =>
  platform.frame((time) => (heldFrames ? heldFrames.push(callback) : callback(time)));

let uploaded = 0;
platform.frame(function count() {
  platform.frame(count);
  if (uploaded > 0) spy.uploads.push(uploaded);
  uploaded = 0;
});
if (window.WebGL2RenderingContext) {
  const { prototype } = WebGL2RenderingContext;
  const { texSubImage2D } = prototype;
  prototype.texSubImage2D = function (...values) {
    const pixels = values.at(-1);
    if (pixels instanceof Uint8ClampedArray) uploaded += pixels.byteLength;
    texSubImage2D.apply(this, values);
  };
}

addEventListener('error', ({ message }) => spy.errors.push(message));
addEventListener('unhandledrejection', ({ reason }) => spy.errors.push(String(reason)));
console.error = (error) => spy.errors.push(String(error));
