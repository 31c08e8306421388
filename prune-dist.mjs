// Deletes what an earlier build left in dist/ for sources that have since moved or gone. The compiler never does.
import { existsSync, readdirSync, rmSync } from 'node:fs';

/** What the compiler keeps for itself, and what the build's later steps write. */
const KEPT = ['.tsbuildinfo', '.viewer.tsbuildinfo', 'crowd.wasm', 'kernels', 'viewer', 'src/cli/schema/results.json'];
const COMPILED = /\.(?:([cm]?)js(?:\.map)?|d\.([cm]?)ts)$/;

const hasSource = (path) => COMPILED.test(path) && existsSync(path.replace(COMPILED, '.$1$2ts'));

/** Paths are within dist/. Returns whether the folder has anything left. */
function prune(folder) {
  let isUsed = false;
  for (const entry of readdirSync(`dist/${folder}`, { withFileTypes: true })) {
    const path = folder + entry.name;
    if (KEPT.includes(path) || (entry.isDirectory() ? prune(`${path}/`) : hasSource(path))) isUsed = true;
    else rmSync(`dist/${path}`, { recursive: true });
  }
  return isUsed;
}

prune('');
