import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { root } from '../../scripts/run.mjs';

test('the declarations accept and refuse what tests/types says', { timeout: 120_000 }, () => {
  const { stdout, status } = spawnSync('node_modules/.bin/tsc', ['--project', 'tests/types'], {
    cwd: root,
    encoding: 'utf8',
  });
  expect({ stdout, status }).toEqual({ stdout: '', status: 0 });
});
