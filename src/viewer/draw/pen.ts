import type { Camera } from '../model/camera.js';
import type { Cells } from '../model/ground.js';
import type { Box, Position } from '../model/plane.js';
import { css } from './palette.js';

/** Draws on a cleared canvas: shapes in the plane's units, with lines that are as wide at any zoom. */
export class Pen {
  readonly context: CanvasRenderingContext2D;
  readonly zoom: number;
  readonly visible: Box;

  constructor(canvas: HTMLCanvasElement, camera: Camera) {
    const [width, height] = [camera.width, camera.height].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const scale = camera.zoom * devicePixelRatio;
    this.context = canvas.getContext('2d') as CanvasRenderingContext2D;
    this.context.reset();
    this.context.setTransform(scale, 0, 0, scale, -camera.x * scale, -camera.y * scale);
    this.context.lineJoin = 'round';
    this.zoom = camera.zoom;
    this.visible = camera.visible();
  }

  fill(path: Path2D, colour: number, opacity = 1): void {
    this.context.fillStyle = css(colour, opacity);
    this.context.fill(path);
  }

  stroke(path: Path2D, colour: number, opacity: number, widthPixels: number, dashPixels = 0): void {
    this.context.strokeStyle = css(colour, opacity);
    this.context.lineWidth = widthPixels / this.zoom;
    this.context.setLineDash(dashPixels > 0 ? [dashPixels / this.zoom] : []);
    this.context.stroke(path);
  }

  /** An image with a pixel for each cell. */
  cells(image: OffscreenCanvas, { corner }: Cells): void {
    this.context.imageSmoothingEnabled = this.zoom * devicePixelRatio < 2;
    this.context.imageSmoothingQuality = 'medium';
    this.context.drawImage(image, corner.x, corner.y);
  }

  /** The columns and rows that are in the window. */
  visibleCells({ corner, width, height }: Cells): Box {
    const { left, top, right, bottom } = this.visible;
    return {
      left: Math.max(0, Math.floor(left - corner.x)),
      top: Math.max(0, Math.floor(top - corner.y)),
      right: Math.min(width, Math.ceil(right - corner.x)),
      bottom: Math.min(height, Math.ceil(bottom - corner.y)),
    };
  }
}

export function addLine(path: Path2D, fromX: number, fromY: number, toX: number, toY: number): void {
  path.moveTo(fromX, fromY);
  path.lineTo(toX, toY);
}

export function addCircle(path: Path2D, { x, y }: Position, radius: number): Path2D {
  path.moveTo(x + radius, y);
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}

export function addPolyline(path: Path2D, positions: Position[]): Path2D {
  path.moveTo(positions[0].x, positions[0].y);
  for (const { x, y } of positions.slice(1)) path.lineTo(x, y);
  return path;
}

export function imageOf({ width, height }: Cells, pixelAt: (cell: number) => number): OffscreenCanvas {
  const data = new ImageData(width, height);
  const pixels = new Uint32Array(data.data.buffer);
  for (let cell = 0; cell < pixels.length; cell++) pixels[cell] = pixelAt(cell);
  const image = new OffscreenCanvas(width, height);
  image.getContext('2d')?.putImageData(data, 0, 0);
  return image;
}
