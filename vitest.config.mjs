import { defineConfig } from 'vitest/config';

/** The seeded tests, which `npm run soak` runs for longer. MARCHFIELD_SOAK picks other seeds. */
const SOAK = {
  include: ['test/**/{simulator,churn,any-*,damage}.test.ts'],
  env: { MARCHFIELD_SOAK: process.env.MARCHFIELD_SOAK ?? '1' },
};

/** An install from git fetches the tools, and builds. */
const PACKAGE = { include: ['test/package/*.check.ts'], testTimeout: 180_000, hookTimeout: 900_000 };

export default defineConfig(({ mode }) => ({
  test: {
    include: ['test/**/*.test.ts'],
    maxWorkers: 2,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Tests that need worker threads import the build, which Node must load as it is.
    server: { deps: { external: [/\/dist\//] } },
    ...(mode === 'soak' && SOAK),
    ...(mode === 'package' && PACKAGE),
  },
}));
