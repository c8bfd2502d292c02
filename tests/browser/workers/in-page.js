import { afterEach, beforeEach, describe, vi } from 'vitest';
import * as framelane from '../../../dist/index.js';
import { eachBrowser } from '../harness.js';
import * as work from '../pages/work.js';
import * as kit from './kit.js';

export const QUEUES = ['WorkerPool', 'TaskManager'];

/** In Firefox, an `import()` from a driver's script would load a second copy of the package. */
function loadKit() {
  const script = document.createElement('script');
  script.type = 'module';
  script.text = "import * as kit from '/tests/browser/workers/kit.js'; onKit(kit);";
  return new Promise((resolve) => {
    window.onKit = resolve;
    document.head.append(script);
  });
}

/** In this process, with what a page has as its globals. */
function inNode(define) {
  const uncaught = { errors: [], rejections: [] };
  const onRejection = (reason) => uncaught.rejections.push(String(reason));
  beforeEach(() => {
    Object.assign(uncaught, { errors: [], rejections: [] });
    vi.stubGlobal('framelane', framelane);
    vi.stubGlobal('probe', { ...work, uncaught: () => work.sleep(100).then(() => uncaught) });
    vi.stubGlobal('reportError', (error) => uncaught.errors.push(String(error)));
    process.on('unhandledRejection', onRejection);
  });
  afterEach(() => {
    for (const rig of kit.rigs) rig.queue.dispose();
    kit.rigs.clear();
    process.off('unhandledRejection', onRejection);
    vi.unstubAllGlobals();
  });
  const run = async (action, ...args) => action(kit, ...args);
  define((...args) =>
    run(...args).catch((cause) => Promise.reject(new Error(String(cause), { cause }))));
}

/**
 * Declares tests for each browser, and for Node. `define` is given a function like `page.evaluate`,
 * whose `action` gets the exports of kit.js before its other arguments, and the page if there is one.
 */
export function eachHost(define) {
  eachBrowser((page) => {
    const inPage = (action, ...args) =>
      page.evaluate(`async (...args) => (${action})(await (${loadKit})(), ...args)`, ...args);
    define(inPage, page);
  });
  describe('node', () => inNode(define));
}
