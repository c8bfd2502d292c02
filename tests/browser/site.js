import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sirv from 'sirv';
import { build } from 'vite';
import { beforeAll, onTestFinished } from 'vitest';
import { root } from '../../scripts/run.mjs';

/** Builds and serves these folders of www/ for a file's tests. Read `url` inside a test. */
export function builtSite(pages, plugins = []) {
  const faults = new Set();

  function addFault(pattern, answer) {
    const fault = { pattern, answer, requests: 0, end: () => void faults.delete(fault) };
    faults.add(fault);
    onTestFinished(fault.end);
    return fault;
  }

  const site = {
    url: undefined,
    /** Answers matching paths with an error, until the result's `end` or the end of the test. */
    fail: (pattern) => addFault(pattern, (response) => response.writeHead(503).end()),
    /** The same, but leaves them unanswered. Those stay so after `end`. */
    stall(pattern) {
      const open = [];
      onTestFinished(() => open.forEach((response) => response.destroy()));
      return addFault(pattern, (response) => open.push(response));
    },
  };

  beforeAll(async () => {
    const outDir = await mkdtemp(join(tmpdir(), 'framelane-site-'));
    const www = join(root, 'www');
    const input = pages.map((page) => join(www, page, 'index.html'));
    await build({
      root: www,
      configFile: false,
      logLevel: 'error',
      plugins,
      worker: { format: 'es' },
      build: { outDir, rolldownOptions: { input } },
    });

    const files = sirv(outDir, { dev: true });
    const server = createServer((request, response) => {
      // An empty page of the same origin, to hold a frame.
      if (request.url === '/blank')
        return response.setHeader('Content-Type', 'text/html').end('<!doctype html><body>');
      // A cached file would never meet a fault.
      response.setHeader('Cache-Control', 'no-store');
      const fault = [...faults].find(({ pattern }) => pattern.test(request.url));
      if (!fault) return files(request, response);
      fault.requests++;
      fault.answer(response);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    site.url = `http://127.0.0.1:${server.address().port}`;
    return () => {
      server.close().closeAllConnections();
      return rm(outDir, { recursive: true });
    };
  });
  return site;
}

/** The text of each of those parts of the page's inspector, or the title of one that has none. */
export function inspectorTexts(page, selector) {
  return page.evaluate((selector) => {
    const host = document.querySelector('framelane-inspector');
    // Out of sight, it shows nothing new.
    host?.scrollIntoView({ block: 'nearest' });
    const parts = host?.shadowRoot.querySelectorAll(selector) ?? [];
    return [...parts].map((part) => part.textContent || part.title);
  }, selector);
}
