import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    maxWorkers: 2,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Tests that need worker threads import the build, which Node must load as it is.
    server: { deps: { external: [/\/dist\//] } },
  },
});
