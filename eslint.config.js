import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default defineConfig(
  globalIgnores(['**/dist', '**/generated', 'target']),
  js.configs.recommended,
  typescript.configs.recommended,
  {
    files: ['{bench,scripts,src,www}/**/*.{ts,mjs}'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      // Whatever a task threw, or was cancelled with, is passed on as it is.
      '@typescript-eslint/prefer-promise-reject-errors': [
        'error',
        { allowThrowingAny: true, allowThrowingUnknown: true },
      ],
    },
  },
  {
    files: ['**/*.{js,mjs}'],
    languageOptions: { globals: globals.node },
  },
  {
    // These tests hold functions that run in the page.
    files: ['tests/{browser,packaging}/**'],
    languageOptions: { globals: { ...globals.browser, framelane: 'readonly', probe: 'readonly' } },
  },
);
