import { beforeAll, expect, test } from 'vitest';
import { entries } from '../../scripts/build/entries.mjs';
import { readReference } from '../../scripts/build/reference.mjs';

let modules;

beforeAll(async () => {
  modules = (await readReference()).project.children;
});

test('the reference has a module for each entry point', () => {
  const specifiers = entries.map(({ specifier }) => specifier);
  expect(modules.map(({ name }) => name).sort()).toEqual(specifiers.sort());
});

test('every public name has an example', () => {
  const exported = modules.flatMap(({ children = [] }) => children);
  const hasExample = (declaration) =>
    [declaration, ...(declaration.signatures ?? [])].some(({ comment }) =>
      comment?.getTag('@example'),
    );
  // A name may be both a value and a type, or be exported from two modules.
  const shown = new Set(exported.filter(hasExample).map(({ name }) => name));

  expect(shown).toContain('TaskManager');
  expect(exported.map(({ name }) => name).filter((name) => !shown.has(name))).toEqual([]);
});
