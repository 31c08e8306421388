// Loads what kernels need of their thread: an instance of the crowd's WebAssembly.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { isMainThread } from 'node:worker_threads';
import { MAX_PAGES } from '../../core/webassembly/kernels.js';
import { CrowdKernel, type KernelExports, type ThreadResources } from '../../sim/world/jobs.js';
import { PACKAGE_ROOT } from '../release.js';

/** Every worker is given these when it starts. */
export interface SharedResources {
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
}

let main: { shared: SharedResources; resources: ThreadResources } | undefined;

/** One for the process: ticks never overlap, and each memory reserves gigabytes of address space. */
export function mainResources(): { shared: SharedResources; resources: ThreadResources } {
  if (main === undefined) {
    const module = compileEagerly(readFileSync(join(PACKAGE_ROOT, 'dist', 'crowd.wasm')));
    const shared = { module, memory: new WebAssembly.Memory({ initial: 1, maximum: MAX_PAGES, shared: true }) };
    main = { shared, resources: instantiateResources(shared) };
  }
  return main;
}

/** V8 would optimise each function only once it was hot, and so during a world's first ticks. */
function compileEagerly(bytes: Uint8Array): WebAssembly.Module {
  // The flags are the whole process's, which under `embed` is the game's.
  if (!isMainThread) return new WebAssembly.Module(bytes);
  setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-lazy-compilation');
  const module = new WebAssembly.Module(bytes);
  setFlagsFromString('--wasm-dynamic-tiering --wasm-lazy-compilation');
  return module;
}

export function instantiateResources({ module, memory }: SharedResources): ThreadResources {
  const { exports } = new WebAssembly.Instance(module, { env: { memory } });
  return { crowd: new CrowdKernel(exports as KernelExports, memory) };
}
