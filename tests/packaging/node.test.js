import { delimiter, dirname } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { entries } from '../../scripts/build/entries.mjs';
import { installNode, OLDEST_NODE } from '../../scripts/setup/node.mjs';
import { checkout, environment, SLOW, useProject } from './project.js';
import { serveFiles } from './servers.js';

const project = useProject('node', 'test-runners');

const specifiers = entries.map(({ specifier }) => specifier);
const lastLine = (text) => text.split('\n').at(-1);

test('the oldest Node that is tested is the oldest that the package allows', () => {
  const { engines } = JSON.parse(checkout.read('package.json'));
  expect(`${engines.node}.0.0`).toBe(`>=${OLDEST_NODE}`);
});

describe.each([OLDEST_NODE, process.versions.node])('on Node %s', (version) => {
  const env = {};
  const run = (command, args) => project.run(command, args, { env });
  const node = async (...args) => (await run('node', args)).stdout.trim();
  const evaluate = (source) => node('--input-type=module', '--eval', source);

  beforeAll(async () => {
    // The test runners find their Node on PATH too.
    env.PATH = [dirname(installNode(version)), environment.PATH].join(delimiter);
    expect(await node('--version')).toBe(`v${version}`);
  }, SLOW);

  describe('framelane', () => {
    test.each([
      [['import.js']],
      [['require.cjs']],
      [['--no-experimental-require-module', 'require.cjs']],
    ])('runs tasks and exits: %j', async (args) => {
      expect(await node(...args)).toBe('frame pool');
    });

    test.each(specifiers)('gives import and require one copy of %s', async (specifier) => {
      const same = await evaluate(`
      import { createRequire } from 'node:module';
      import * as imported from '${specifier}';
      console.log(createRequire(import.meta.url)('${specifier}') === imported);`);
      expect(same).toBe('true');
    });

    test.each(specifiers.filter((name) => !name.endsWith('polyfill')))(
      'sees nothing happen on importing %s',
      async (specifier) => expect(await node('watch-import.js', specifier)).toBe('[]'),
    );

    test('sees the wasm compiled by the first queue', async () => {
      expect(JSON.parse(await node('watch-import.js', './import.js').then(lastLine))).toContain(
        'Module',
      );
    });
  });

  describe('framelane/slim', () => {
    const slim = (source) =>
      evaluate(`
      import { readFileSync } from 'node:fs';
      import { init, TaskManager } from 'framelane/slim';
      const bytes = readFileSync(new URL(import.meta.resolve('framelane/framelane.wasm')));
      const works = () => new TaskManager().run(() => console.log('ran'));
      ${source}`);
    const serveWasm = async () =>
      `${await serveFiles(project.path('node_modules/framelane/dist'))}/framelane.wasm`;

    test('exports all that framelane does, and init', async () => {
      const names = (specifier) =>
        evaluate(`console.log(...Object.keys(await import('${specifier}')))`);
      expect(await names('framelane/slim')).toBe(`${await names('framelane')} init`);
    });

    test.each([
      'url',
      'new URL(url)',
      'fetch(url)',
      'await fetch(url)',
      'bytes',
      'new Uint8Array(bytes).buffer',
      'new WebAssembly.Module(bytes)',
    ])('loads from %s', async (source) => {
      const url = await serveWasm();
      expect(await slim(`const url = '${url}'; await init(${source}); await works();`)).toBe('ran');
    });

    test("is a copy of its own, which refuses framelane's tasks", async () => {
      const mixing = slim(`
      const { Task } = await import('framelane');
      await init(bytes);
      new TaskManager().enroll(new Task('normal', () => {}));`);
      await expect(mixing).rejects.toThrow('task comes from another copy of framelane');
    });

    test.each([
      ['parent', "new TaskManager().run(String, { parent: new Task('normal', String) })"],
      ['workers', 'new TaskManager({ workers: new WorkerPool() })'],
    ])("says that there are two copies, when given framelane's %s", async (name, source) => {
      const mixing = slim(`
      const { Task, WorkerPool } = await import('framelane');
      await init(bytes);
      ${source};`);
      await expect(mixing).rejects.toThrow(
        `${name} comes from another copy of framelane; there are two`,
      );
    });

    test('refuses to make a queue before init', async () => {
      await expect(slim('new TaskManager();')).rejects.toThrow('Error: framelane/slim has no');
    });

    test.each([
      ['', 'takes the URL, Response, bytes or Module'],
      ['{}', 'takes the URL, Response, bytes or Module'],
      ["new Response('', { status: 404 })", 'could not load framelane.wasm: 404'],
      ["new Response('<!doctype html>')", 'not given the framelane.wasm of this version'],
      ['new Uint8Array(bytes.length)', 'not given the framelane.wasm of this version'],
    ])('rejects init(%s), and may be given another', async (source, message) => {
      const printed = await slim(`
      await init(${source}).catch((error) => console.log(error.message));
      await init(bytes);
      await works();`);
      expect(printed.split('\n')).toEqual([expect.stringContaining(message), 'ran']);
    });
  });

  describe.each(['node', 'jsdom'])("a user's tests in the %s environment", (name) => {
    test.each([
      ['jest', ['jest.spec', '--json', `--env=${name}`]],
      ['vitest', ['run', 'vitest.spec', '--reporter=json', `--environment=${name}`]],
    ])('pass under %s, with real and fake timers', async (runner, args) => {
      await run(runner, [...args, '--outputFile=results.json']);
      expect(JSON.parse(project.read('results.json'))).toMatchObject({
        numPassedTests: 4,
        numTotalTests: 4,
      });
    });
  });
});
