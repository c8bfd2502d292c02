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

/** Like `page.evaluate`, but `action` gets the exports of kit.js before its other arguments. */
export function withKit(page) {
  return (action, ...args) =>
    page.evaluate(`async (...args) => (${action})(await (${loadKit})(), ...args)`, ...args);
}
