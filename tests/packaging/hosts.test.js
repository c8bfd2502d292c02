/** The package inside the frameworks, compilers and runtimes that applications have. */

import ts from 'typescript';
import { describe, expect, test } from 'vitest';
import { chosenEngines } from '../../scripts/setup/browsers.mjs';
import { useBrowser } from './browser.js';
import { checkout, useProject } from './project.js';
import { serveFiles } from './servers.js';

const project = useProject('hosts');

/** Bundles a page for development, and resolves to its URL. */
async function pageOf(entry) {
  await project.run('esbuild', [
    entry,
    '--bundle',
    '--format=esm',
    '--target=es2022',
    '--outfile=page.js',
  ]);
  return serveFiles(project.directory);
}

describe('in a framework', () => {
  const open = useBrowser();

  test("every public object works in Vue's ref and reactive, and stays itself", async () => {
    expect(await open(await pageOf('vue.js'))).toEqual({
      proxied: [],
      values: [[1, 2], 'frame', 7, [2, 4], 2],
    });
  });

  test("the manual's hook survives React's StrictMode, and leaves no queue behind", async () => {
    const [, hook] = /```js\n([^`]*function useManager[^`]*)```/.exec(
      checkout.read('docs/installing.md'),
    );
    project.write('use-manager.js', hook);
    expect(await open(await pageOf('react.js'))).toEqual({
      mounts: 2,
      mounted: [true, false],
      unmounted: [true, true],
    });
  });
});

describe.each(chosenEngines())('in %s', (engine) => {
  const open = useBrowser(engine);
  const source = `import { Pool } from 'framelane';
    function use() {
      using pool = new Pool();
      return pool;
    }
    try {
      globalThis.outcome = use().disposed;
    } catch (error) {
      globalThis.outcome = String(error);
    }`;

  test.each([
    ['esbuild', source],
    ['TypeScript', ts.transpile(source, { target: 'es2022', module: 'es2022' })],
  ])('`using` disposes of a queue when %s has compiled it', async (_, code) => {
    project.write('using.js', code);
    expect(await open(await pageOf('using.js'))).toBe(true);
  });
});

test('Deno logs an unobserved failure and goes on, with each task in its context, and has workers', async () => {
  const env = { DENO_NO_UPDATE_CHECK: '1', DENO_DIR: project.path('deno-cache') };
  const { stdout, stderr } = await project.run('deno', ['run', '--no-prompt', 'deno.js'], { env });
  expect([stdout.trim(), stderr]).toEqual([
    'a b\na worker',
    expect.stringContaining('Error: unobserved'),
  ]);
});

test("Cloudflare's workerd runs the no-wasm entry, which the main one names", async () => {
  await project.run('esbuild', ['workerd.js', '--bundle', '--format=esm', '--outfile=page.js']);
  const { stdout, stderr } = await project.run('workerd', ['test', 'workerd.capnp']);
  expect(stdout + stderr).toContain('2,4,6 frame tile');
  expect(stdout + stderr).toMatch(/will not compile it.*disallowed.*framelane\/no-wasm/);
});
