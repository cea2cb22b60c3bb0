import path from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/unit/**/*.test.ts'],
    env: { INQUEST_ASSETS: path.join(import.meta.dirname, 'dist') },
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
