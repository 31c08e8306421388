// build-kernel.mjs compiles simd/ into a module that holds its WebAssembly, since this layer reads no files.
declare const bytes: Uint8Array;
export default bytes;
