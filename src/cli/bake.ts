import { accessSync, constants, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, extname, parse, resolve } from 'node:path';
import { CallError, quote } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { BAKED_EXTENSION, type Baked, writeBakedFile } from '../engine/baking/baked-file.js';
import { measureIslands } from '../engine/baking/small-islands.js';
import { readMapFile } from '../engine/loading/folder-files.js';
import type { LoadParams } from '../engine/loading/read-map.js';
import { MESH_EXTENSIONS, type ReadMesh, readMesh, surfaceFor } from '../engine/loading/read-mesh.js';
import { readMovingAi } from '../nav/formats/moving-ai.js';
import type { Surface } from '../nav/mesh/surface.js';
import { BUILT_IN_CLASSES, typeCostsOf } from '../nav/movement-class.js';
import { checkerFor } from '../protocol/check.js';
import type { BakeFlags } from './bake-command.js';
import { Progress } from './progress.js';

const GRID_EXTENSION = '.map';

/** Throws an error of one line if it cannot, and then leaves `output` as it was. */
export async function bake(input: string, output: string, flags: BakeFlags): Promise<void> {
  checkInput(input);
  checkOutput(input, output);
  try {
    const baked = await bakeClasses(await readInput(resolve(input), flags));
    const bytes = writeBakedFile(baked);
    writeAtomically(output, bytes);
    for (const warning of baked.warnings) process.stderr.write(`warning: ${warning}\n`);
    process.stdout.write(`${[...summarize(baked), `wrote ${output}, ${bytes.length} bytes`].join('\n')}\n`);
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    // The readers are the server's, and this command has no such folder.
    throw new Error(`${input}: ${error.detail.replace(' in the maps folder', '')}`);
  }
}

function checkInput(input: string): void {
  if (!statSync(input, { throwIfNoEntry: false })?.isFile()) throw new Error(`there is no file ${quote(input)}`);
  const extensions = [...MESH_EXTENSIONS, GRID_EXTENSION];
  if (extensions.includes(extensionOf(input))) return;
  throw new Error(`${quote(input)} is not of a kind that can be read: ${extensions.join(', ')}`);
}

/** Before the bake, which may take minutes. */
function checkOutput(input: string, output: string): void {
  const [source, target] = [statSync(input), statSync(output, { throwIfNoEntry: false })];
  if (target?.dev === source.dev && target.ino === source.ino) throw new Error(`${quote(output)} is the input itself`);
  if (target && !target.isFile()) throw new Error(`${quote(output)} is not a file`);
  if (extensionOf(output) !== BAKED_EXTENSION) {
    throw new Error(`${quote(output)} must end in ${BAKED_EXTENSION}, by which map.load knows it`);
  }
  try {
    accessSync(dirname(output), constants.W_OK);
  } catch {
    throw new Error(`the folder ${quote(dirname(output))} is missing, or cannot be written to`);
  }
}

function extensionOf(file: string): string {
  return extname(file).toLowerCase();
}

/** Whoever runs the command may read any file of theirs, so the maps folder is the root. */
function readInput(file: string, flags: BakeFlags): Promise<ReadMesh> {
  const maps = parse(file).root;
  const readGrid = () => readMovingAi(readMapFile({ maps }, file), {});
  return readMesh(loadParams(file, flags), { maps, landmarkMegabytes: 0 }, readGrid);
}

function loadParams(file: string, flags: BakeFlags): LoadParams {
  const { bake: isLevel, up, scale, radii, polygons, weld, origin, area: areas, ...given } = flags;
  const isGrid = extensionOf(file) === GRID_EXTENSION;
  const { cellSize, ...others } = given;
  const settings = isGrid ? others : given;
  const [firstSetting] = Object.keys(settings);
  if (firstSetting && !isLevel) throw new CallError('badParams', `${firstSetting}: it does not apply with --no-bake`);
  return checkerFor('map.load')({
    ...{ name: 'baked', file, up, scale, radii, polygons, weld, origin, areas },
    ...(isGrid && { as: 'mesh', cellSize }),
    ...(firstSetting && { bake: settings }),
    ...(!isLevel && { bake: false }),
  });
}

async function bakeClasses(mesh: ReadMesh): Promise<Baked> {
  const { source, frame, typeNames, radii } = mesh;
  const typeCosts = typeCostsOf(BUILT_IN_CLASSES[0], typeNames);
  const surfaces: Surface[] = [];
  const warnings = new Set(mesh.warnings);
  for (let sizeClass = 0; sizeClass < (radii?.length ?? 1); sizeClass++) {
    const progress = new Progress(process.stderr, `baking ${nameClass(mesh, sizeClass)}`);
    const building = surfaceFor(source, sizeClass, typeCosts, (done, total) => progress.show(done, total));
    const built = await building.finally(() => progress.end());
    surfaces.push(built.surface);
    for (const warning of built.warnings) warnings.add(warning);
    if (surfaces[0].costs.length === 0) throw new CallError('badMap', [...warnings].join('; '));
  }
  return { frame, typeNames, radii, surfaces, warnings: [...warnings] };
}

function nameClass({ radii, frame }: Pick<Baked, 'radii' | 'frame'>, sizeClass: number): string {
  return radii ? `radius ${Number((radii[sizeClass] * frame.scale).toPrecision(6))}` : 'any radius';
}

function summarize(baked: Baked): string[] {
  return baked.surfaces.map((surface, sizeClass) => {
    const { areas } = measureIslands(surface);
    const area = areas.reduce((sum, island) => sum + island, 0) * baked.frame.scale ** 2;
    const figures = `polygons ${surface.costs.length}, islands ${areas.length}, area ${area.toFixed(1)}`;
    return `${nameClass(baked, sizeClass)}: ${figures}`;
  });
}

/** A server that loads the file meanwhile finds the old one or the new one, and never half of either. */
function writeAtomically(file: string, bytes: Uint8Array): void {
  if (bytes.length > LIMITS.mapFileBytes) {
    throw new CallError(
      'tooLarge',
      `its ${bytes.length} bytes, once baked, are more than a server loads; use fewer radii`,
    );
  }
  const draft = `${file}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, bytes, { flush: true });
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw new Error(`${quote(file)} cannot be written (${(error as NodeJS.ErrnoException).code})`);
  }
}
