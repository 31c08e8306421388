// `marchfield learn`: fits a model to most of the examples, and measures it on the rest.
import { writeFile } from 'node:fs/promises';
import { detailOf, quote, quoteAll } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { type Random, seededRandom } from '../../core/random.js';
import { decodeText } from '../../core/text.js';
import { systemReason } from '../../server/config/start-error.js';
import { compileModel, likeliest } from '../../sim/world/index.js';
import type { LearnFlags } from '../commands/learn.js';
import { readInput } from '../read-input.js';
import { type Example, type Examples, readExamples } from './examples.js';
import type { Fit } from './fit.js';
import { fitTree } from './fit-tree.js';
import { newMind, parseMind, textWithModel } from './mind-text.js';

export async function learn(file: string, flags: LearnFlags): Promise<void> {
  const examples = await readWith(file, (bytes) => readExamples(bytes, flags));
  const mind = flags.into && (await readWith(flags.into, (bytes) => parseMind(decodeText(bytes))));
  const name = flags.name ?? examples.target;
  if (name === '' || name.length > LIMITS.nameLength)
    throw new Error(`give a --name of 1 to ${LIMITS.nameLength} characters`);
  const random = seededRandom(flags.seed);
  const [heldOut, rows] = split(examples.rows, flags.holdOut, random);
  const { model } = await fit({ ...examples, rows }, flags, random);
  // Measured as the server will evaluate it.
  const { evaluate } = compileModel(model, ['models', name]);
  const accuracy = (examples.classes ? classAccuracy : numberAccuracy)(evaluate, rows, heldOut);
  const out = flags.into ?? flags.out;
  const text = textWithModel(mind || newMind(name, model), name, model, /\.json$/i.test(out ?? ''));
  if (text.length > LIMITS.mindBytes)
    throw new Error(`the mind would be over the limit mindBytes of ${LIMITS.mindBytes}; ask for a smaller model`);
  if (out === undefined) process.stdout.write(text);
  else
    await writeFile(out, text).catch((error) => {
      throw new Error(`cannot write ${quote(out)}: ${systemReason(error)}`);
    });
  const reads = quoteAll(model.inputs.map(({ value }) => String(value)));
  process.stderr.write(
    `Fitted a ${flags.type} for ${quote(examples.target)} to ${rows.length} rows. It reads ${reads}.\n` +
      `On ${heldOut.length} held-out rows ${accuracy}.\n`,
  );
}

async function readWith<Value>(file: string, read: (bytes: Buffer) => Value): Promise<Value> {
  const bytes = await readInput(file);
  try {
    return read(bytes);
  } catch (error) {
    throw new Error(`${quote(file)}: ${detailOf(error)}`);
  }
}

/** The library for networks is slow to load. */
async function fit(examples: Examples, { type, depth, hidden, steps }: LearnFlags, random: Random): Promise<Fit> {
  return type === 'tree'
    ? fitTree(examples, depth)
    : (await import('./fit-network.js')).fitNetwork(examples, hidden, steps, random);
}

/** At random, since a log is often in order of time or of class. */
function split(rows: readonly Example[], share: number, random: Random): [Example[], Example[]] {
  const shuffled = rows
    .map((row) => ({ row, key: random() }))
    .sort((first, second) => first.key - second.key)
    .map(({ row }) => row);
  const count = Math.max(1, Math.round(share * rows.length));
  return [shuffled.slice(0, count), shuffled.slice(count)];
}

type Evaluate = (inputs: number[]) => ArrayLike<number>;

function classAccuracy(evaluate: Evaluate, fitted: readonly Example[], heldOut: readonly Example[]): string {
  const counts = new Int32Array(LIMITS.modelWidth);
  for (const { target } of fitted) counts[target]++;
  const percent = (guess: (inputs: number[]) => number): string =>
    `${(100 * meanOf(heldOut, ({ inputs, target }) => Number(guess(inputs) === target))).toFixed(1)}%`;
  const ours = percent((inputs) => likeliest(evaluate(inputs)));
  return `it is right for ${ours}. Always guessing the commonest class is right for ${percent(() => likeliest(counts))}`;
}

function numberAccuracy(evaluate: Evaluate, fitted: readonly Example[], heldOut: readonly Example[]): string {
  const mean = meanOf(fitted, ({ target }) => target);
  const error = (guess: (inputs: number[]) => number): number =>
    Number(meanOf(heldOut, ({ inputs, target }) => Math.abs(guess(inputs) - target)).toPrecision(3));
  const ours = error((inputs) => evaluate(inputs)[0]);
  return `it is off by ${ours} on average. Always guessing the mean is off by ${error(() => mean)}`;
}

function meanOf(rows: readonly Example[], valueIn: (row: Example) => number): number {
  return rows.reduce((sum, row) => sum + valueIn(row), 0) / rows.length;
}
