import { defineConfig } from 'vitest/config';

/** The seeded tests, which `npm run soak` runs for longer. MARCHFIELD_SOAK picks other seeds. */
const SOAK = {
  include: ['test/**/{simulator,churn,any-*,damage}.test.ts'],
  env: { MARCHFIELD_SOAK: process.env.MARCHFIELD_SOAK ?? '1' },
};

/** `npm run test:quick`: the most cover that fits in 90 seconds on two cores. It needs no browser and no NATS. */
const QUICK = {
  include: [
    'test/{core,project}/*.test.ts',
    'test/nav/{flow-tiles,grid-queries,grid-search,hierarchy,plan-corridor,routes-to,search-options}.test.ts',
    'test/sim/*.test.ts',
    'test/sim/ai/*.test.ts',
    'test/sim/orders/*.test.ts',
    'test/engine/{calls,streams,transfer}.test.ts',
    'test/engine/determinism/graphs.test.ts',
    'test/engine/persistence/{snapshot,stored-names}.test.ts',
    'test/maps/fingerprints.test.ts',
  ],
  // The slowest of their folder. The goldens pass through much of what they cover.
  exclude: ['test/sim/{crowd,far-agents,flows,formations,zone}.test.ts', 'test/sim/orders/{orders,steering}.test.ts'],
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
    ...(mode === 'quick' && QUICK),
    ...(mode === 'soak' && SOAK),
    ...(mode === 'package' && PACKAGE),
  },
}));
