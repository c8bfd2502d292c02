import { defineConfig } from 'vitest/config';

/** Browsers and bundlers are slow to start, and would disturb each other's frames. */
const heavy = { fileParallelism: false, testTimeout: 60_000, hookTimeout: 120_000 };

/** The other entries import the main one by its path. */
const noWasm = {
  include: ['tests/js/**/*.test.js'],
  alias: [
    {
      find: /^framelane$|^\.\.\/index\.js$/,
      replacement: `${import.meta.dirname}/dist/no-wasm.js`,
    },
  ],
};

/** One project for each folder of tests/, run in this order. That of tests/js runs with each engine. */
const projects = { js: {}, 'no-wasm': noWasm, browser: heavy, packaging: heavy };

export default defineConfig({
  test: {
    reporters: 'verbose',
    projects: Object.entries(projects).map(([name, options], index) => ({
      test: {
        name,
        include: [`tests/${name}/**/*.test.js`],
        sequence: { groupOrder: index + 1 },
        ...options,
      },
    })),
  },
});
