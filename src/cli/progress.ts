type Output = Pick<NodeJS.WriteStream, 'write' | 'isTTY'>;

const BAR_CELLS = 30;
/** Enough to show in a build's log that work goes on. */
const PLAIN_LINES = 4;
const CLEAR_LINE = '\r\x1b[K';

/** A bar that redraws itself on a terminal, and a few plain lines anywhere else. */
export class Progress {
  private readonly output: Output;
  private readonly label: string;
  private readonly unit: string;
  private shownStep = 0;

  constructor(output: Output, label: string, unit = 'tiles') {
    this.output = output;
    this.label = label;
    this.unit = unit;
    output.write(output.isTTY ? label : `${label}\n`);
  }

  show(done: number, total: number): void {
    const { output, label } = this;
    const step = Math.floor((done * (output.isTTY ? BAR_CELLS : PLAIN_LINES)) / total);
    if (step === this.shownStep) return;
    this.shownStep = step;
    const count = `${done} of ${total} ${this.unit}`;
    const bar = '#'.repeat(step).padEnd(BAR_CELLS, '.');
    output.write(output.isTTY ? `${CLEAR_LINE}${label} [${bar}] ${count}` : `${label}: ${count}\n`);
  }

  end(): void {
    if (this.output.isTTY) this.output.write(CLEAR_LINE);
  }
}
