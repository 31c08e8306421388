// The figures of a comparison as a table and as charts.
import { escaped } from '../svg-text.js';
import type { Row } from './measure.js';

interface Chart {
  readonly title: string;
  readonly bars: readonly { label: string; value: number; text: string }[];
}

const BAR_CHARACTERS = 40;
const EIGHTHS = ['', '▏', '▎', '▍', '▌', '▋', '▊', '▉'];
/** In pixels. */
const SVG = { width: 640, margin: 16, labels: 170, bars: 370, line: 20 } as const;

const COLUMNS: Record<string, (row: Row) => string> = {
  Representation: labelOf,
  'Search, µs': ({ microseconds }) => microseconds.toFixed(1),
  Length: ({ length }) => length.toFixed(2),
  Expanded: ({ expanded }) => expanded.toFixed(1),
  'Memory, KiB': ({ bytes }) => (bytes / 1024).toFixed(1),
  Parts: ({ parts }) => String(parts),
};

export function labelOf({ representation, smoothed }: Row): string {
  return smoothed ? `${representation}, ${representation === 'waypoints' ? 'shortcuts' : 'funnel'}` : representation;
}

/** In Markdown, which reads as well in a terminal. */
export function tableOf(rows: readonly Row[]): string {
  const columns = Object.entries(COLUMNS).map(([heading, textOf], index) => {
    const texts = rows.map(textOf);
    const width = Math.max(heading.length, ...texts.map(({ length }) => length));
    const rule = '-'.repeat(width - 1) + (index === 0 ? '-' : ':');
    return [heading, rule, ...texts].map((text) => (index === 0 ? text.padEnd(width) : text.padStart(width)));
  });
  return columns[0].map((_, line) => `| ${columns.map((column) => column[line]).join(' | ')} |`).join('\n');
}

export function textChartOf(rows: readonly Row[]): string {
  const width = Math.max(...rows.map((row) => labelOf(row).length));
  const draw = (chart: Chart): string[] =>
    chart.bars.map(({ label, value, text }) => {
      const eighths = Math.round(8 * BAR_CHARACTERS * shareOf(chart, value));
      return `  ${label.padEnd(width)} ${'█'.repeat(eighths >> 3)}${EIGHTHS[eighths & 7]} ${text}`;
    });
  return chartsOf(rows)
    .map((chart) => [chart.title, ...draw(chart)].join('\n'))
    .join('\n\n');
}

export function svgChartOf(title: string, rows: readonly Row[]): string {
  const { width, margin, labels, bars, line } = SVG;
  let y = margin + line;
  const write = (x: number, text: string, weight = 'normal'): string =>
    `<text x="${x}" y="${y}" font-weight="${weight}">${escaped(text)}</text>`;
  const marks = [write(margin, title, 'bold')];
  for (const chart of chartsOf(rows)) {
    y += 2 * line;
    marks.push(write(margin, chart.title, 'bold'));
    for (const { label, value, text } of chart.bars) {
      y += line;
      const length = Math.round(bars * shareOf(chart, value));
      const bar = `<rect x="${labels}" y="${y - 0.6 * line}" width="${length}" height="${0.7 * line}" fill="#3b6ea5"/>`;
      marks.push(write(margin, label), bar, write(labels + length + margin / 2, text));
    }
  }
  const size = `width="${width}" height="${y + margin}"`;
  const head = `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="13">`;
  return [head, `<rect ${size} fill="white"/>`, ...marks, '</svg>\n'].join('\n');
}

function chartsOf(rows: readonly Row[]): Chart[] {
  const shortest = Math.min(...rows.map(({ length }) => length));
  const chart = (title: string, shown: readonly Row[], figureOf: (row: Row) => number): Chart => ({
    title,
    bars: shown.map((row) => ({ label: labelOf(row), value: figureOf(row), text: figureOf(row).toFixed(1) })),
  });
  const unsmoothed = rows.filter(({ smoothed }) => !smoothed);
  return [
    chart('Search time, µs', rows, ({ microseconds }) => microseconds),
    chart('Path length, % over the shortest row', rows, ({ length }) => (100 * (length - shortest)) / (shortest || 1)),
    chart('Memory, KiB (waypoints need their map as well)', unsmoothed, ({ bytes }) => bytes / 1024),
  ];
}

function shareOf({ bars }: Chart, value: number): number {
  return value / (Math.max(...bars.map((bar) => bar.value)) || 1);
}
