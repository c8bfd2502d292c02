/** The life of a WebDriver server and of everything that it starts. */

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { onExit } from 'signal-exit';
import type { Recipe } from './engines.ts';

const START_TIMEOUT = 60_000;
const POLL_INTERVAL = 50;

/** Resolves, once the driver answers at `url`, to a function that ends it. */
export async function startDriver(
  [command, ...args]: Recipe['driver'],
  url: string,
): Promise<() => Promise<void>> {
  // Profiles and lock files go to a folder of their own, so that none outlives the browser.
  const scratch = mkdtempSync(join(tmpdir(), 'framelane-'));
  // In a process group of its own, one signal reaches the driver, the browser and the display.
  const child = spawn(command, args, {
    detached: true,
    stdio: ['ignore', 'ignore', 'pipe'],
    env: { ...process.env, TMPDIR: scratch },
  });
  let log = '';
  child.stderr.on('data', (chunk: Buffer) => (log += chunk.toString()));
  const running = () => child.exitCode === null && child.signalCode === null;

  const killGroup = () => {
    try {
      if (child.pid !== undefined) process.kill(-child.pid, 'SIGTERM');
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
    }
  };
  const removeScratch = () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  const forgetExitHook = onExit(() => {
    killGroup();
    removeScratch();
  });
  const stop = async () => {
    forgetExitHook();
    killGroup();
    if (running()) await once(child, 'exit');
    child.stderr.destroy();
    removeScratch();
  };

  try {
    await once(child, 'spawn');
    const deadline = Date.now() + START_TIMEOUT;
    while (!(await answers(url))) {
      if (!running() || Date.now() > deadline) throw new Error(`${command} did not start\n${log}`);
      await sleep(POLL_INTERVAL);
    }
  } catch (error) {
    await stop();
    throw error;
  }
  return stop;
}

function answers(url: string): Promise<boolean> {
  return fetch(`${url}/status`).then(
    (response) => response.ok,
    () => false,
  );
}
