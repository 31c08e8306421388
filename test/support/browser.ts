// The viewer in headless Chromium, against the built server.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium, type Page } from 'playwright-core';
import { PNG } from 'pngjs';
import { afterAll, beforeAll, describe, expect, onTestFinished } from 'vitest';
import { type Client, connect } from '../../src/client/index.js';
import type { HostPort } from '../../src/server/address.js';
import { Marchfield } from './process.js';

/** The page polls, so what it shows is polled for too. */
export const PATIENCE = { timeout: 20_000, interval: 50 };
const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

/** Within the page, since a move of the real mouse waits for several frames, and tests need many pixels. */
const READ_TWO_POINTS = `(async () => {
  const readouts = [];
  for (const clientX of [300, 900]) {
    const move = new PointerEvent('pointermove', { clientX, clientY: 200, isPrimary: true });
    document.getElementById('marks').dispatchEvent(move);
    await new Promise(requestAnimationFrame);
    readouts.push(document.getElementById('readout').textContent);
  }
  return readouts;
})()`;

type Pair = [number, number];

let browser: Browser;

function findBrowser(): string | undefined {
  const { CHROMIUM, PATH = '' } = process.env;
  const onPath = PATH.split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  return (CHROMIUM ? [CHROMIUM] : onPath).find((path) => existsSync(path));
}

export function describeInBrowser(name: string, tests: () => void): void {
  const executablePath = findBrowser();
  if (executablePath === undefined) {
    const reason = 'no browser was found. Install Chromium, or give its path in CHROMIUM';
    if (process.env.REQUIRE_PROGRAMS) throw new Error(`REQUIRE_PROGRAMS is set, but ${reason}`);
    process.stderr.write(`Skipped the tests of ${name}: ${reason}.\n`);
  }
  describe.skipIf(executablePath === undefined)(name, () => {
    beforeAll(async () => {
      // Without a graphics card, WebGL must be asked for.
      browser = await chromium.launch({ executablePath, args: ['--enable-unsafe-swiftshader'] });
    });
    afterAll(() => browser.close());
    tests();
  });
}

export interface Served {
  server: Marchfield;
  client: Client;
  port: number;
}

export async function serve(flags: string[] = [], environment: Record<string, string> = {}): Promise<Served> {
  const usual = ['--tcp', '0', '--http', '0', '--workers', '0', '--maps', 'maps'];
  const server = new Marchfield(['serve', ...usual, ...flags], environment);
  const { tcp, http } = await server.ready();
  const client = await connect({ ...(tcp as HostPort), token: environment.MARCHFIELD_TOKEN });
  return { server, client, port: (http as HostPort).port };
}

function pointIn(readout: string): Pair {
  const numbers = readout.split(' · ')[0].split(', ').map(Number);
  return [numbers[0], numbers[numbers.length - 1]];
}

export class Viewer {
  readonly page: Page;

  /** The test fails if the page throws, breaks its policy, or asks another site for anything. */
  static async open(port: number, initScript?: () => void): Promise<Viewer> {
    const page = await browser.newPage({ viewport: { width: 1200, height: 760 } });
    const site = `http://127.0.0.1:${port}/`;
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('request', (request) => request.url().startsWith(site) || faults.push(request.url()));
    page.on('console', (message) => {
      if (message.type() === 'error' && !message.text().startsWith('WebSocket connection')) faults.push(message.text());
    });
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    if (initScript) await page.addInitScript(initScript);
    await page.goto(site);
    return new Viewer(page);
  }

  private constructor(page: Page) {
    this.page = page;
  }

  async shows(selector: string, text: string | RegExp): Promise<void> {
    const read = async () => (await this.page.locator(selector).innerText()).replace(/\s+/g, ' ');
    await expect.poll(read, PATIENCE).toMatch(text);
  }

  press(name: string): Promise<void> {
    return this.page.getByRole('button', { name, exact: true }).click();
  }

  /** The point that the page says is under a pixel, as seen from above. */
  async pointAt(x: number, y: number): Promise<Pair> {
    await this.page.mouse.move(x, y);
    await this.painted();
    return pointIn(await this.page.locator('#readout').innerText());
  }

  async pixelOf([x, y]: Pair): Promise<Pair> {
    const [[left, top], [right]] = (await this.page.evaluate<string[]>(READ_TWO_POINTS)).map(pointIn);
    const scale = 600 / (right - left);
    return [Math.round(300 + (x - left) * scale), Math.round(200 + (y - top) * scale)];
  }

  async click(point: Pair, button: 'left' | 'right' = 'left'): Promise<void> {
    await this.page.mouse.click(...(await this.pixelOf(point)), { button });
  }

  async drag(from: Pair, to: Pair, button: 'left' | 'right' = 'left'): Promise<void> {
    const [start, end] = [await this.pixelOf(from), await this.pixelOf(to)];
    await this.page.mouse.move(...start);
    await this.page.mouse.down({ button });
    await this.page.mouse.move(...end, { steps: 3 });
    await this.page.mouse.up({ button });
  }

  /** As `rrggbb`. */
  async colourAt(point: Pair): Promise<string> {
    const [x, y] = await this.pixelOf(point);
    const { data } = PNG.sync.read(await this.page.screenshot({ clip: { x, y, width: 1, height: 1 } }));
    return data.subarray(0, 3).toString('hex');
  }

  async paints(point: Pair, colour: string): Promise<void> {
    await expect.poll(() => this.colourAt(point), PATIENCE).toBe(colour);
  }

  /** The map's part of the screen, as RGBA. */
  async picture(): Promise<Buffer> {
    await this.painted();
    const clip = (await this.page.locator('#stage').boundingBox()) ?? undefined;
    return PNG.sync.read(await this.page.screenshot({ clip })).data;
  }

  private async painted(): Promise<void> {
    await this.page.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
  }
}
