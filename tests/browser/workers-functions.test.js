import { mkdtempDisposable, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { runSandboxed, standalonePage } from './standalone-page.js';
import { eachHost } from './workers/in-page.js';

const like = (pattern) => expect.stringMatching(pattern);

eachHost((inPage, page) => {
  test('a self-contained function of any form runs in a worker, with no set-up', async () => {
    const results = await inPage(({ outcomes }) => {
      const manager = new framelane.TaskManager();
      const forms = {
        arrow: (n) => n + 1,
        async method(n) {
          return n + 2;
        },
        *generator(n) {
          yield;
          return n + 3;
        },
        where: function () {
          return [typeof document, this.signal.aborted];
        },
      };
      return outcomes([
        ...Object.values(forms).map((form) => manager.enroll(new framelane.WorkerTask(form, 10))),
        manager.enroll(new framelane.Task('worker', (a, b) => a * b, 6, 7)),
        manager.run(() => typeof document, { priority: 'worker' }),
        manager.map([1, 2], (n) => [n, typeof document], { priority: 'worker' }).toArray(),
      ]);
    });
    const mapped = [1, 2].map((n) => [n, 'undefined']);
    expect(results).toEqual([11, 12, 13, ['undefined', false], 42, 'undefined', mapped]);
  });

  test('functions share a worker', async () => {
    const counts = await inPage(({ outcomes, times }) => {
      const manager = new framelane.TaskManager({ workers: { size: 1 } });
      const count = () => (globalThis.calls = (globalThis.calls ?? 0) + 1);
      return outcomes(times(50, () => manager.enroll(new framelane.WorkerTask(count))));
    });
    expect(counts).toEqual(Array.from({ length: 50 }, (_, index) => index + 1));
  });

  test('a pool of named handlers runs functions too', async () => {
    expect(await inPage(({ open }) => open().run((n) => -n, [4]))).toBe(-4);
  });

  test('a captured variable, or a function without source, is explained', async () => {
    const failures = await inPage(({ open }) => {
      const rig = open({ create: undefined });
      const scale = Math.random();
      return Promise.all([rig.run((n) => n * scale, [1]), rig.run(Math.hypot, [3, 4])]);
    });
    expect(failures).toEqual([
      like(/^ReferenceError: .*scale.*captured variables.*expose\(\)/),
      like(/bound or built in.*expose\(\)/),
    ]);
  });

  test('a handler name without create is refused at once', async () => {
    const call = inPage(() => new framelane.TaskManager().enroll(new framelane.WorkerTask('add')));
    await expect(call).rejects.toThrow(/TypeError: handler "add" .*create option/);
  });

  const explained = like(/content security policy.*expose\(\)/);

  test.runIf(page).for([
    ["script-src 'self' 'wasm-unsafe-eval' blob:", 3],
    ["worker-src 'self'", explained],
    ["script-src 'self' 'wasm-unsafe-eval'; worker-src 'self' blob:", explained],
  ])('under %s, a function runs or says why not, and handlers run', async ([policy, expected]) => {
    const query = new URLSearchParams({ policy });
    await page.goto(`${page.origin}/tests/browser/workers/policy.html?${query}`);
    expect(await page.evaluate(() => globalThis.results)).toEqual([expected, 3]);
  });

  /** It sets its global `result`, and tells its parent of it. */
  const ADDING = `import { TaskManager, WorkerTask } from 'framelane';
    new TaskManager().enroll(new WorkerTask((a, b) => a + b, 1, 2)).promise.catch(String)
      .then((result) => parent.postMessage((globalThis.result = result), '*'));`;

  test.runIf(page)('a function runs in a sandboxed frame', async () => {
    expect(await runSandboxed(page, await standalonePage(ADDING))).toBe(3);
  });

  const trusted = "require-trusted-types-for 'script'";

  test.runIf(page).for([
    ['', 3],
    [trusted, 3],
    [`${trusted}; trusted-types framelane`, 3],
    [
      `${trusted}; trusted-types other`,
      like(/failed to start.*Trusted Types policy named "framelane"/),
    ],
  ])('on file: under "%s", a function runs or says why not', async ([policy, expected]) => {
    await using folder = await mkdtempDisposable(join(tmpdir(), 'framelane-'));
    const path = join(folder.path, 'page.html');
    await writeFile(path, await standalonePage(ADDING, policy));
    await page.goto(pathToFileURL(path).href);
    await expect
      .poll(() => page.evaluate(() => globalThis.result), { timeout: 20_000 })
      .toEqual(expected);
  });
});
