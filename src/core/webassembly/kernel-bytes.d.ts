// The type of `#kernels/NAME`. build-kernel.mjs writes each as a module that holds a kernel's WebAssembly, since the
// layers that run them read no files.
declare const bytes: Uint8Array;
export default bytes;
