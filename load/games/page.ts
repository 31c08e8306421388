// A game's score as one HTML page, with no script and nothing from outside.
import { escaped } from '../../src/cli/svg-text.js';
import { percentiles } from '../drive/sample.js';
import { range, TICK_RATE } from './game.js';
import type { Score } from './score.js';
import { headlineOf, phasesOf, tablesOf } from './tables.js';

const PLOT = { width: 860, height: 180, left: 48, top: 10, bottom: 24, lines: 4 };
const COLOURS = ['#2a6fdb', '#e07b12', '#1f9d63', '#b5409c', '#7a5c2e', '#5d6b7a', '#c93030'];
const STYLE = `
body { font: 15px system-ui, sans-serif; color: #1c2430; max-width: 920px; margin: 2em auto; padding: 0 1em }
h1 { font-size: 1.25em } h2 { font-size: 1em; margin: 1.8em 0 0.3em } h2 span { font-weight: normal; margin-left: 1em }
table { border-collapse: collapse; margin: 1.5em 0; font-variant-numeric: tabular-nums }
th, td { padding: 0.25em 0.9em; text-align: right; border-bottom: 1px solid #dde2e8 } :is(th, td):first-child { text-align: left }
svg { width: 100%; font-size: 12px } line { stroke: #dde2e8 } polyline { fill: none; stroke-width: 1.5 }`;

/** Each has a value for every second. */
type Series = Record<string, number[]>;

export function pageOf(score: Score): string {
  const { ticks, samples, megabytes } = score;
  const seconds = range(Math.ceil(ticks.length / TICK_RATE)).map((second) =>
    ticks.slice(second * TICK_RATE, (second + 1) * TICK_RATE),
  );
  const each = (share: number, read: (tick: Score['ticks'][0]) => number): number[] =>
    seconds.map((within) => percentiles(within.map(read), [share])[0]);
  const phases = phasesOf(score).map((phase) => [phase, each(0.5, ({ phaseMs }) => phaseMs[phase])]);
  const tiers = (['near', 'mid', 'far'] as const).map((tier) => [tier, samples.map((sample) => sample.tiers[tier])]);
  const [targets, ...others] = tablesOf(score).map(tableOf);
  return [
    `<!doctype html><html lang="en"><meta charset="utf-8"><title>${escaped(score.game.title)}</title><style>${STYLE}</style>`,
    `<h1>${escaped(headlineOf(score))}</h1>`,
    targets,
    chartOf('Tick in each second, ms', { median: each(0.5, ({ ms }) => ms), longest: each(1, ({ ms }) => ms) }),
    chartOf('Median by phase, ms', Object.fromEntries(phases)),
    chartOf('Agents', { ...Object.fromEntries(tiers), awake: samples.map(({ awakeAgents }) => awakeAgents) }),
    chartOf('Memory, MB', { resident: megabytes }),
    ...others,
    `<p>${escaped(score.replay)}</p></html>\n`,
  ].join('\n');
}

function tableOf(rows: string[][]): string {
  const rowOf = (row: string[], tag: string): string =>
    `<tr>${row.map((text) => `<${tag}>${escaped(text)}</${tag}>`).join('')}</tr>`;
  return `<table>${rows.map((row, index) => rowOf(row, index === 0 ? 'th' : 'td')).join('')}</table>`;
}

function chartOf(title: string, series: Series): string {
  const { width, height, left, top, bottom, lines } = PLOT;
  const all = Object.values(series);
  const step = roundStep(Math.max(...all.flat()) / lines);
  const lastSecond = Math.max(1, all[0].length - 1);
  const xOf = (second: number): string => (left + (width * second) / lastSecond).toFixed(1);
  const yOf = (value: number): string => (top + height * (1 - value / (step * lines))).toFixed(1);
  const grid = range(lines + 1).map((line) => {
    const [y, second] = [yOf(line * step), Math.round((line * lastSecond) / lines)];
    return (
      `<line x1="${left}" x2="${left + width}" y1="${y}" y2="${y}"/>` +
      `<text x="${left - 6}" y="${y}" dy="4" text-anchor="end">${Number((line * step).toPrecision(3))}</text>` +
      `<text x="${xOf(second)}" y="${top + height + bottom - 6}" text-anchor="middle">${second} s</text>`
    );
  });
  const curves = all.map((values, index) => {
    const points = values.map((value, second) => `${xOf(second)},${yOf(value)}`);
    return `<polyline stroke="${COLOURS[index]}" points="${points.join(' ')}"/>`;
  });
  const key = Object.keys(series).map(
    (name, index) => `<span style="color: ${COLOURS[index]}">━ ${escaped(name)}</span>`,
  );
  const box = `0 0 ${left + width + 24} ${top + height + bottom}`;
  return `<h2>${title}${key.join('')}</h2><svg role="img" aria-label="${title}" viewBox="${box}">${[...grid, ...curves].join('')}</svg>`;
}

/** The least round number that is no smaller. */
function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least || 1));
  return power * ([1, 1.5, 2, 2.5, 3, 4, 5].find((times) => times * power >= least) ?? 10);
}
