export const PAGE_BYTES = 65_536;
/** All that 32-bit addresses reach. Only the pages that are written take memory. */
export const MAX_PAGES = 65_536;

const modules = new Map<Uint8Array, WebAssembly.Module>();

/** A thread compiles each kernel once, when it first needs it. */
export function compiledKernel(bytes: Uint8Array): WebAssembly.Module {
  const module = modules.get(bytes) ?? new WebAssembly.Module(bytes);
  modules.set(bytes, module);
  return module;
}

/**
 * Memory for one thread, which cannot grow. Growing would detach its buffer, and once any buffer of a thread has been
 * detached, V8 checks for that at each use of a typed array there. That makes a tick about 8% longer.
 */
export function fixedMemory(pages: number): WebAssembly.Memory {
  return new WebAssembly.Memory({ initial: pages, maximum: pages, shared: false });
}
