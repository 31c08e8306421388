// Compiles the crowd's kernel from AssemblyScript to dist/crowd.wasm, if any of its source is newer.
import { readdirSync, statSync } from 'node:fs';

const FOLDER = 'src/sim/kernels/crowd/simd';
const OUTPUT = 'dist/crowd.wasm';
/** In Binaryen's own measure. Takes in every helper: a call in these loops spills all the vector registers. */
const INLINED_SIZE = 1000;

const modifiedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const sources = [
  'build-kernel.mjs',
  `${FOLDER}/../layout.ts`,
  ...readdirSync(FOLDER).map((name) => `${FOLDER}/${name}`),
];

if (sources.some((path) => modifiedAt(path) >= modifiedAt(OUTPUT))) {
  const { default: compiler } = await import('assemblyscript/asc');
  const { default: binaryen } = await import('assemblyscript/binaryen');
  class InlineHelpers {
    afterCompile(module) {
      binaryen.setAlwaysInlineMaxSize(INLINED_SIZE);
      binaryen.setAllowInliningFunctionsWithLoops(true);
      module.runPasses(['inlining-optimizing']);
    }
  }
  const flags = [
    ['--outFile', OUTPUT, '--optimizeLevel', '3', '--shrinkLevel', '0', '--noAssert', '--runtime', 'stub'],
    ['--enable', 'simd,threads', '--importMemory', '--sharedMemory', '--maximumMemory', '65536', '--noExportMemory'],
    // It warns of vectors that cross into JavaScript, and none do.
    ['--disableWarning', '112'],
  ];
  const { error } = await compiler.main([`${FOLDER}/index.ts`, ...flags.flat()], {
    stderr: process.stderr,
    transforms: [InlineHelpers],
  });
  if (error) process.exitCode = 1;
}
