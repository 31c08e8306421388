import { statSync, writeFileSync } from 'node:fs';
import { basename, dirname, extname } from 'node:path';
import { quote } from '../../core/errors.js';
import type { CompareFlags } from '../commands/compare.js';
import { measure } from './measure.js';
import { randomQueries, readQueries } from './queries.js';
import { labelOf, svgChartOf, tableOf, textChartOf } from './report.js';
import { loadRepresentations } from './representations.js';

/** Enough for means that differ by a few percent between seeds. */
const DEFAULT_QUERIES = 1000;

/** Returns the exit code, or throws an error of one line if it cannot compare. */
export async function compare(map: string, scenario: string | undefined, flags: CompareFlags): Promise<number> {
  if (flags.svg !== undefined) checkChartFile(flags.svg);
  const representations = await loadRepresentations(map);
  const queries =
    scenario === undefined
      ? randomQueries(representations[0], flags.queries ?? DEFAULT_QUERIES, flags.seed)
      : readQueries(scenario, representations[0], flags.queries);
  const rows = measure(representations, queries, flags.seconds);
  const title = `${quote(basename(map))}, ${queries.length} queries`;
  const report = flags.json
    ? JSON.stringify({ map: basename(map), queries: queries.length, rows }, undefined, 2)
    : [title, tableOf(rows), textChartOf(rows)].join('\n\n');
  process.stdout.write(`${report}\n`);
  if (flags.svg !== undefined) writeFileSync(flags.svg, svgChartOf(title, rows));
  const faulty = rows.filter(({ faults }) => faults.length > 0);
  for (const row of faulty)
    process.stderr.write(`error: ${labelOf(row)} gave ${row.faults.length} wrong answers, first ${row.faults[0]}\n`);
  return faulty.length > 0 ? 1 : 0;
}

/** Before the comparison, which may take minutes. */
function checkChartFile(svg: string): void {
  if (extname(svg).toLowerCase() !== '.svg') throw new Error(`${quote(svg)} must end in .svg`);
  if (!statSync(dirname(svg), { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`there is no folder ${quote(dirname(svg))}`);
}
