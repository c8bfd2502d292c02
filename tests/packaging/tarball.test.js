import { readdirSync, statSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import ts from 'typescript';
import { describe, expect, test } from 'vitest';
import { entries } from '../../scripts/build/entries.mjs';
import { checkout, useProject } from './project.js';

/** All of `framelane`, wasm included, minified and gzipped. */
const MAX_BYTES = 79_500;

const project = useProject();
const installed = (name) => project.read(`node_modules/framelane/${name}`);

async function bundle(source) {
  project.write('entry.js', source);
  const args = ['entry.js', '--bundle', '--minify', '--format=esm'];
  return (await project.run('esbuild', args)).stdout;
}

describe('the tarball', () => {
  test('passes publint', async () => {
    const { stdout } = await checkout.run('publint', ['run', project.tarball, '--strict']);
    expect(stdout).not.toMatch(/Errors|Warnings/);
  });

  test('passes @arethetypeswrong/cli', async () => {
    const args = [project.tarball, '--exclude-entrypoints', 'framelane.wasm'];
    expect((await checkout.run('attw', args)).stdout).toContain('No problems found');
  });

  test('has no install script and no dependency', () => {
    const { scripts, dependencies } = JSON.parse(installed('package.json'));
    expect(Object.keys(scripts).filter((name) => name.endsWith('install'))).toEqual([]);
    expect(dependencies).toBeUndefined();
  });

  test('holds only the entry points and the wasm in dist/', () => {
    const dist = project.path('node_modules/framelane/dist');
    const files = readdirSync(dist, { recursive: true }).filter((name) => name.includes('.'));
    const built = entries.flatMap(({ output }) => [`${output}.js`, `${output}.d.ts`]);
    const commonJs = [...built, 'package.json'].map((name) => `cjs/${name}`);
    expect(files.sort()).toEqual([...built, ...commonJs, 'framelane.wasm'].sort());
  });
});

describe('the declarations', () => {
  test.each(entries)('of $specifier show no any and nothing internal', ({ output }) => {
    const source = installed(`dist/${output}.d.ts`);
    const faults = [];
    const visit = (node) => {
      const isInternal = ts.isIdentifier(node) && /^_|^Engine$/.test(node.text);
      if (isInternal || node.kind === ts.SyntaxKind.AnyKeyword) faults.push(node.parent.getText());
      ts.forEachChild(node, visit);
    };
    visit(ts.createSourceFile('entry.d.ts', source, ts.ScriptTarget.Latest, true));
    expect(faults).toEqual([]);
  });

  test.each(entries)('of $specifier promise just the values that it has', async ({ specifier }) => {
    const print = `console.log(JSON.stringify(Object.keys(await import('${specifier}'))))`;
    const { stdout } = await project.run('node', ['--input-type=module', '--eval', print]);
    project.write(
      'values.ts',
      `import * as entry from '${specifier}';
      const names = ${stdout.trim()} as const;
      entry satisfies Record<(typeof names)[number], unknown>;
      null! as keyof typeof entry satisfies (typeof names)[number];`,
    );
    const args = [
      'values.ts',
      '--noEmit',
      '--strict',
      '--module',
      'nodenext',
      '--target',
      'es2022',
    ];
    expect((await project.run('tsc', [...args, '--ignoreConfig'])).stdout).toBe('');
  });
});

describe('in a bundle', () => {
  test(`all of framelane is at most ${MAX_BYTES} bytes, minified and gzipped`, async () => {
    const { length } = gzipSync(await bundle("export * from 'framelane';"), { level: 9 });
    expect(length).toBeLessThanOrEqual(MAX_BYTES);
  });

  test.each([
    ['Pool', ['retry-after', 'processLimitTime', 'startTimeout', 'the rank callback']],
    ['TaskGroup', ['processLimitTime', 'startTimeout', 'Web Locks API', 'onProgress']],
    ['TaskManager', ['partitionConcurrency', 'the rank callback']],
    ['Task', ['WebAssembly']],
  ])('%s brings no other queue with it', async (name, marks) => {
    const all = await bundle("export * from 'framelane';");
    const alone = await bundle(`export { ${name} } from 'framelane';`);
    expect(marks.filter((mark) => all.includes(mark))).toEqual(marks);
    expect(marks.filter((mark) => alone.includes(mark))).toEqual([]);
  });

  test('an unused import leaves nothing', async () => {
    expect((await bundle("import { Pool } from 'framelane';")).trim()).toBe('');
  });

  test('the slim entry leaves the wasm out', async () => {
    const full = await bundle("export * from 'framelane';");
    const slim = await bundle("export * from 'framelane/slim';");
    const { size } = statSync(project.path('node_modules/framelane/dist/framelane.wasm'));
    expect(full.length - slim.length).toBeGreaterThan(size);
  });

  test('the no-wasm entry compiles nothing', async () => {
    expect(await bundle("export * from 'framelane/no-wasm';")).not.toMatch(
      /WebAssembly\.(Module|Instance)/,
    );
  });

  test('the other entries share the one engine', async () => {
    const code = await bundle(`
      export * from 'framelane';
      export * as http from 'framelane/fetch';
      export * from 'framelane/post-task';
      import 'framelane/post-task/polyfill';`);
    expect(code.match(/new WebAssembly\.Instance/g)).toHaveLength(1);
  });

  test('the worker entry has no engine', async () => {
    const engine = /WebAssembly\.(Module|Instance|instantiate|compile)/;
    expect(await bundle("export * from 'framelane';")).toMatch(engine);
    expect(await bundle("export * from 'framelane/worker';")).not.toMatch(engine);
  });
});
