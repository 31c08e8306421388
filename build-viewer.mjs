// Bundles the viewer's page into dist/viewer. `tsc -p src/viewer` checks its types.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

const { metafile } = await build({
  entryPoints: ['viewer.ts', 'viewer.css', 'index.html', 'icon.svg'].map((name) => `src/viewer/${name}`),
  outdir: 'dist/viewer',
  loader: { '.html': 'copy', '.svg': 'copy' },
  bundle: true,
  minify: true,
  format: 'esm',
  target: 'es2022',
  // The usual build tries out `new Function`, which the page's policy forbids.
  alias: { msgpackr: 'msgpackr/index-no-eval' },
  banner: { js: `/*! Includes msgpackr.\n\n${readFileSync('node_modules/msgpackr/LICENSE', 'utf8')}*/` },
  logLevel: 'warning',
  metafile: true,
});

for (const path of readdirSync('dist/viewer').map((name) => `dist/viewer/${name}`))
  if (!(path in metafile.outputs)) rmSync(path, { recursive: true });
