// Stacked bars of the time that a tick takes, by phase, with the latest on the right.
import { Inputs } from '../draw/inputs.js';
import { css } from '../draw/palette.js';
import { HISTORY_SAMPLES } from '../model/tick-history.js';
import type { Session } from '../session.js';
import { byId, row, setChildren, setText, whole } from './elements.js';

const PHASE_COLOURS = [0x7b8494, 0xf2b447, 0xb88cf0, 0xf0788a, 0x5aa2f5, 0xc9cfda, 0x4fd0a8];

type Sample = Record<string, number>;

export function tickChart(session: Session): () => void {
  const shown = new Inputs();
  return () => {
    const { scene } = session;
    const samples = scene?.tickHistory.samples;
    if (!shown.differFrom(samples, scene?.stats)) return;
    const top = roundUp(Math.max(0.01, ...(samples ?? []).map(totalOf)));
    const latest = samples?.at(-1);
    drawBars(byId('chart'), samples ?? [], top);
    setText(byId('chart-top'), latest ? inMilliseconds(top, 1) : '');
    setText(byId('tick-time'), latest ? inMilliseconds(totalOf(latest)) : '');
    const phases = Object.entries(latest ?? {}).map(([phase, time], index) =>
      row(phase, inMilliseconds(time), colourOf(index)),
    );
    setChildren(byId('phases'), phases.reverse());
    const facts = scene && {
      Serial: inMilliseconds(scene.stats.tickMs.serial),
      Parallel: inMilliseconds(scene.stats.tickMs.parallel),
      Budget: inMilliseconds(1000 / scene.stats.tickRate, 3),
      'Late ticks': whole(scene.stats.lateTicks),
      'Agents awake': whole(scene.stats.awakeAgents),
      'Routes waiting': whole(scene.stats.routes.waiting),
      'Flow fields': whole(scene.stats.flowFields),
    };
    setChildren(
      byId('load'),
      Object.entries(facts ?? {}).map(([name, value]) => row(name, value)),
    );
  };
}

function drawBars(canvas: HTMLCanvasElement, samples: Sample[], top: number): void {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(size * devicePixelRatio));
  Object.assign(canvas, { width, height });
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  const edgeOf = (index: number): number => Math.round(width - ((samples.length - index) * width) / HISTORY_SAMPLES);
  for (const [index, sample] of samples.entries()) {
    let y = height;
    for (const [phase, time] of Object.values(sample).entries()) {
      const rise = (time / top) * height;
      y -= rise;
      context.fillStyle = css(colourOf(phase));
      context.fillRect(edgeOf(index), y, edgeOf(index + 1) - edgeOf(index), rise);
    }
  }
}

function colourOf(phase: number): number {
  return PHASE_COLOURS[phase % PHASE_COLOURS.length];
}

function totalOf(sample: Sample): number {
  return Object.values(sample).reduce((sum, time) => sum + time, 0);
}

/** To 1, 2 or 5 times a power of ten, so that the scale seldom jumps. */
function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((factor) => factor * power >= value) ?? 10);
}

function inMilliseconds(time: number, digits?: number): string {
  return `${digits ? Number(time.toPrecision(digits)) : time.toFixed(2)} ms`;
}
