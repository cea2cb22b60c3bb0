import path from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // scripts/conformance.mjs names the samples; the other suites need a window and have their own runner.
    include: [`test/${process.env.INQUEST_SAMPLES ? 'conformance' : 'unit'}/**/*.test.ts`],
    globalSetup: 'test/support/build.mjs',
    setupFiles: 'test/support/properties.mjs',
    env: { INQUEST_ASSETS: path.join(import.meta.dirname, 'dist') },
    testTimeout: process.env.INQUEST_FUZZ_RUNS ? 900_000 : 120_000,
    hookTimeout: 120_000,
  },
});
