import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CrowdKernel, type KernelExports } from '../../sim/kernels/crowd/crowd-kernel.js';
import { PACKAGE_ROOT } from '../release.js';

/** The compiled crowd kernel and its memory, which every thread is handed when it starts. */
export interface KernelSource {
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
}

/** All that 32-bit addresses reach. Only the pages that are written take memory. */
const MAX_PAGES = 65_536;

let shared: { source: KernelSource; kernel: CrowdKernel } | undefined;

/** One for the process: ticks never overlap, and each memory reserves gigabytes of address space. */
export function mainKernel(): { source: KernelSource; kernel: CrowdKernel } {
  if (shared === undefined) {
    const module = new WebAssembly.Module(readFileSync(join(PACKAGE_ROOT, 'dist', 'crowd.wasm')));
    const source = { module, memory: new WebAssembly.Memory({ initial: 1, maximum: MAX_PAGES, shared: true }) };
    shared = { source, kernel: instantiateKernel(source) };
  }
  return shared;
}

export function instantiateKernel({ module, memory }: KernelSource): CrowdKernel {
  return new CrowdKernel(new WebAssembly.Instance(module, { env: { memory } }).exports as KernelExports, memory);
}
