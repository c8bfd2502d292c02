import { defineConfig } from 'vitest/config';

/** Browsers and bundlers are slow to start, and disturb each other's frames. */
const heavy = { fileParallelism: false, testTimeout: 60_000, hookTimeout: 120_000 };

const project = (name, options) => ({
  test: { name, include: [`tests/${name}/**/*.test.js`], ...options },
});

export default defineConfig({
  test: {
    reporters: 'verbose',
    projects: [project('js'), project('browser', heavy), project('packaging', heavy)],
  },
});
