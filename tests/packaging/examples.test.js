import { build } from 'esbuild';
import ts from 'typescript';
import { beforeAll, describe, expect, test } from 'vitest';
import { useBrowser } from './browser.js';
import { examples } from './examples.js';
import { checkout, useProject } from './project.js';
import { serveFiles } from './servers.js';

const project = useProject('examples');
const open = useBrowser();
let program;

beforeAll(() => {
  for (const { path, code } of examples) project.write(`${path}.ts`, code);
  const settings = {
    strict: true,
    target: 'es2023',
    module: 'nodenext',
    lib: ['esnext', 'dom'],
    types: ['node'],
    typeRoots: [checkout.path('node_modules/@types')],
    allowImportingTsExtensions: true,
    noEmit: true,
  };
  const { options } = ts.convertCompilerOptionsFromJson(settings, project.directory);
  const files = examples.map(({ path }) => project.path(`${path}.ts`));
  program = ts.createProgram(files, options);
});

function typeErrorsOf({ path }) {
  const file = program.getSourceFile(project.path(`${path}.ts`));
  return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)].map(
    ({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n'),
  );
}

async function compile({ path, kind }) {
  const { outputFiles } = await build({
    entryPoints: [project.path(`${path}.ts`)],
    bundle: kind !== 'node',
    format: 'esm',
    target: 'es2022',
    write: false,
  });
  // As a bundler would, points `new URL('./worker.ts', …)` at the compiled file.
  project.write(`${path}.js`, outputFiles[0].text.replaceAll(/\.ts(?=", import\.meta)/g, '.js'));
}

const ofKind = (kind) => examples.filter((example) => example.kind === kind);

test('every example is of a known kind, and no two are the same file', () => {
  expect(new Set(examples.map(({ kind }) => kind))).toEqual(
    new Set(['node', 'browser', 'worker', 'recipe']),
  );
  expect(new Set(examples.map(({ path }) => path)).size).toBe(examples.length);
});

test.each(ofKind('recipe'))('$place is the text of the file that it names', ({ code }) => {
  const [, file, text] = /^\/\/ (\S+)\n([^]*)/.exec(code);
  expect(text).toBe(checkout.read(file));
});

describe('in Node', () => {
  test.concurrent.for(ofKind('node'))(
    '$place compiles, runs and exits',
    async (example, { expect }) => {
      expect(typeErrorsOf(example)).toEqual([]);
      await compile(example);
      const { stderr } = await project.run('node', [`${example.path}.js`], { timeout: 30_000 });
      expect(stderr, 'a stack trace').not.toMatch(/^\s+at /m);
    },
  );
});

describe('in a browser', () => {
  // Workers come first, because the pages load them.
  test.each([...ofKind('worker'), ...ofKind('browser')])(
    '$place compiles and runs',
    async (example) => {
      expect(typeErrorsOf(example)).toEqual([]);
      await compile(example);
      const query = new URLSearchParams({ kind: example.kind, path: `/${example.path}.js` });
      expect(await open(`${await serveFiles(project.directory)}/?${query}`)).toEqual([]);
    },
  );
});
