/** What the inspector's tests use inside the page, as the global `probe`. */

import * as framelane from '/dist/index.js';
import { showInspector } from '/dist/inspector/index.js';
import * as common from './probe.js';

const violations = [];
addEventListener('securitypolicyviolation', (event) => violations.push(event.violatedDirective));

const policy = globalThis.trustedTypes?.createPolicy('test', { createScriptURL: (url) => url });
const WORKER = '/tests/browser/workers/worker.js';
const threads = [];

const host = () => document.querySelector('framelane-inspector');
const all = (selector) => [...host().shadowRoot.querySelectorAll(selector)];

globalThis.framelane = framelane;
globalThis.probe = {
  ...common,
  violations,
  host,
  all,
  showInspector,

  /** In a container that has room for every section. */
  show(queues) {
    const container = document.body.appendChild(document.createElement('div'));
    container.style.cssText = 'width: 800px; height: 480px';
    return (globalThis.inspector = showInspector(queues, { container }));
  },
  press: (label) =>
    all('button')
      .find((button) => button.textContent === label)
      .click(),
  never: () => new Promise(() => {}),

  workerPool(options) {
    const create = () => {
      threads.push(new Worker(policy?.createScriptURL(WORKER) ?? WORKER, { type: 'module' }));
      return threads.at(-1);
    };
    return new framelane.WorkerPool({ name: 'workers', create, ...options });
  },
  /** Lets every call of the handler `hold` end. */
  release: () => threads.forEach((thread) => thread.postMessage('release')),

  /** How many pixels of a section's canvas have this colour. */
  pixels(section, color) {
    const [canvas] = all(`.${section} canvas`);
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    const [wanted] = new Uint32Array(new Uint8Array([...color, 255]).buffer);
    return new Uint32Array(data.buffer).filter((pixel) => pixel === wanted).length;
  },

  /** Watches what is asked of a queue and of the window, for the global `activity`. */
  spyOn(queue) {
    const listeners = new Set();
    const calls = { inspect: 0, requestAnimationFrame: 0 };
    const wrap = (owner, name, note) => {
      const original = owner[name].bind(owner);
      owner[name] = (...args) => (note(...args), original(...args));
    };
    wrap(queue, 'on', (_, listener) => listeners.add(listener));
    wrap(queue, 'off', (_, listener) => listeners.delete(listener));
    wrap(queue, 'inspect', () => calls.inspect++);
    wrap(window, 'requestAnimationFrame', () => calls.requestAnimationFrame++);
    /** Which kinds of work go on over the next moment. */
    globalThis.activity = async () => {
      calls.inspect = calls.requestAnimationFrame = 0;
      // Longer than the inspector ever leaves between two samples.
      await common.sleep(1200);
      return {
        listens: listeners.size > 0,
        samples: calls.inspect > 0,
        asksForFrames: calls.requestAnimationFrame > 0,
      };
    };
  },
};
