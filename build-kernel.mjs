// Compiles each kernel from AssemblyScript to WebAssembly, if any of its source is newer.
import { mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';

/** For a kernel that a layer imports as `#kernels/NAME`, because it reads no files. */
const asModule = (bytes) => `export default new Uint8Array([${bytes.join()}]);\n`;

const KERNELS = [
  {
    folder: 'src/sim/kernels/crowd/simd',
    layout: 'src/sim/kernels/crowd/layout.ts',
    flags: ['--enable', 'simd,threads', '--sharedMemory'],
    output: 'dist/crowd.wasm',
    contentOf: (bytes) => bytes,
  },
  {
    folder: 'src/nav/flow/simd',
    layout: 'src/nav/flow/eikonal-layout.ts',
    flags: ['--enable', 'simd'],
    output: 'dist/kernels/marching.js',
    contentOf: asModule,
  },
  {
    folder: 'src/nav/grid/search/simd',
    layout: 'src/nav/grid/search/jump-layout.ts',
    flags: ['--enable', 'simd'],
    output: 'dist/kernels/jump-search.js',
    contentOf: asModule,
  },
];
const COMMON_FLAGS = [
  ['--outFile', 'kernel.wasm', '--optimizeLevel', '3', '--shrinkLevel', '0', '--noAssert', '--runtime', 'stub'],
  ['--importMemory', '--maximumMemory', '65536', '--noExportMemory'],
  // It warns of vectors that cross into JavaScript, and none do.
  ['--disableWarning', '112'],
].flat();
/** In Binaryen's own measure. Takes in every helper: a call in these loops spills all the vector registers. */
const INLINED_SIZE = 1000;

const modifiedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function isStale({ folder, layout, output }) {
  const sources = ['build-kernel.mjs', layout, ...readdirSync(folder).map((name) => `${folder}/${name}`)];
  return sources.some((path) => modifiedAt(path) >= modifiedAt(output));
}

async function compile({ folder, flags, output, contentOf }) {
  const { default: compiler } = await import('assemblyscript/asc');
  const { default: binaryen } = await import('assemblyscript/binaryen');
  class InlineHelpers {
    afterCompile(module) {
      binaryen.setAlwaysInlineMaxSize(INLINED_SIZE);
      binaryen.setAllowInliningFunctionsWithLoops(true);
      module.runPasses(['inlining-optimizing']);
    }
  }
  const { error } = await compiler.main([`${folder}/index.ts`, ...COMMON_FLAGS, ...flags], {
    stderr: process.stderr,
    transforms: [InlineHelpers],
    writeFile: (_, bytes) => writeFileSync(output, contentOf(bytes)),
  });
  if (error) process.exitCode = 1;
}

mkdirSync('dist/kernels', { recursive: true });
for (const kernel of KERNELS.filter(isStale)) await compile(kernel);
