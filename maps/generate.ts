// The command behind `npm run maps`.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command, InvalidArgumentError, Option } from 'commander';
import { messageOf } from '../src/core/errors.js';
import { generateRows, MAP_KINDS, type MapKind, SIZE_CELLS, toMovingAi } from './generators.js';
import { keepObj } from './keep.js';
import { makeRealm } from './realm.js';

/** This file runs from dist/maps. */
const GENERATED_FOLDER = fileURLToPath(new URL('../../maps/generated', import.meta.url));

interface Options {
  kind: MapKind | 'keep' | 'realm';
  size: number;
  seed: number;
  out?: string;
}

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

function textOf(kind: Options['kind'], size: number, seed: number): string {
  if (kind === 'keep') return keepObj();
  return kind === 'realm' ? makeRealm(size, seed).obj : toMovingAi(generateRows(kind, size, seed));
}

function writeMap({ kind, size, seed, out }: Options): void {
  const text = textOf(kind, size, seed);
  const name = kind === 'keep' ? 'keep.obj' : `${kind}-${size}-${seed}.${kind === 'realm' ? 'obj' : 'map'}`;
  const file = resolve(out ?? join(GENERATED_FOLDER, name));
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  console.log(file);
}

const command = new Command('npm run maps --')
  .description('Write a generated map as a Moving AI file, or the keep or a realm as an OBJ file, and print its path.')
  .addOption(
    new Option('--kind <kind>', 'what to draw').choices([...MAP_KINDS, 'keep', 'realm']).default('battlefield'),
  )
  .option('--size <cells>', `width and height, ${SIZE_CELLS.min} to ${SIZE_CELLS.max}`, wholeNumber, 1024)
  .option('--seed <number>', 'the same seed gives the same map', wholeNumber, 1)
  .option('--out <file>', 'where to write (default: maps/generated/KIND-SIZE-SEED.map)')
  .parse();

try {
  writeMap(command.opts<Options>());
} catch (error) {
  command.error(`error: ${messageOf(error)}`);
}
