import { describe, expect, test } from 'vitest';
import { chosenEngines } from '../../scripts/setup/browsers.mjs';
import { useBrowser } from './browser.js';
import { useProject } from './project.js';
import { serveFiles } from './servers.js';

const WITH_WASM = "script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'";
const WITHOUT_WASM = "script-src 'self'; worker-src 'self'";
const WITH_BLOBS = "script-src 'self' 'wasm-unsafe-eval' blob:; worker-src 'self' blob:";

const QUIET = { uncaught: 0, violations: 0 };

const project = useProject('policy');

describe.each(chosenEngines())('a content security policy in %s', (engine) => {
  const open = useBrowser(engine);
  const under = async (policy, name) =>
    open(`${await serveFiles(project.directory, { 'Content-Security-Policy': policy })}/?${name}`);

  test("with 'wasm-unsafe-eval' lets frame, pool and worker tasks run", async () => {
    expect(await under(WITH_WASM, 'tasks')).toEqual({ ...QUIET, result: [1, 2, 3] });
  });

  test("with 'wasm-unsafe-eval' lets the slim entry load", async () => {
    expect(await under(WITH_WASM, 'slim')).toEqual({ ...QUIET, result: 'loaded' });
  });

  test.each(['construct', 'slim'])('without it gives one error that names it: %s', async (name) => {
    const thrown = expect.stringContaining("'wasm-unsafe-eval' in script-src");
    expect(await under(WITHOUT_WASM, name)).toMatchObject({ uncaught: 0, thrown });
  });

  test('without it, and without WebAssembly at all, lets the no-wasm entry run', async () => {
    expect(await under(WITHOUT_WASM, 'translated')).toEqual({ ...QUIET, result: [1, 1, 2, 3] });
  });

  test('is not blamed where there is no WebAssembly', async () => {
    expect((await under(WITH_WASM, 'absent')).thrown).toMatch(/has none.*framelane\/no-wasm/);
  });

  test('with blob: lets a function run in a worker', async () => {
    expect(await under(WITH_BLOBS, 'function')).toEqual({ ...QUIET, result: 4 });
  });

  test('without blob: rejects a function, and names what is missing', async () => {
    expect((await under(WITH_WASM, 'function')).thrown).toContain('blob:');
  });
});
