import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { root } from '../../scripts/run.mjs';

const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');

test('the declarations accept and refuse what tests/types says', { timeout: 120_000 }, () => {
  const { stdout, status } = spawnSync(process.execPath, [tsc, '--project', 'tests/types'], {
    cwd: root,
    encoding: 'utf8',
  });
  expect({ stdout, status }).toEqual({ stdout: '', status: 0 });
});
