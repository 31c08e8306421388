// Loads what kernels need of their thread: an instance of the crowd's WebAssembly.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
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
    const module = new WebAssembly.Module(readFileSync(join(PACKAGE_ROOT, 'dist', 'crowd.wasm')));
    const shared = { module, memory: new WebAssembly.Memory({ initial: 1, maximum: MAX_PAGES, shared: true }) };
    main = { shared, resources: instantiateResources(shared) };
  }
  return main;
}

export function instantiateResources({ module, memory }: SharedResources): ThreadResources {
  const { exports } = new WebAssembly.Instance(module, { env: { memory } });
  return { crowd: new CrowdKernel(exports as KernelExports, memory) };
}
