import type { Box, Position } from './plane.js';

const CLOSEST_PIXELS_A_CELL = 160;
/** The map can be shrunk to this share of the window. */
const FARTHEST_SHARE = 0.25;
const FITTED_SHARE = 0.94;

/** Which part of the plane is in the window. */
export class Camera {
  /** The position at the window's top left corner. */
  x = 0;
  y = 0;
  /** CSS pixels to a unit of the plane. */
  zoom = 1;
  width = 1;
  height = 1;
  #extent: Box = { left: 0, top: 0, right: 1, bottom: 1 };
  /** Until the user moves it, the map follows the window's size. */
  #isFitted = true;

  /** For a map that has grown or shrunk. */
  cover(extent: Box): void {
    if (this.#isFitted) this.fit(extent);
    else this.#extent = extent;
  }

  resize(width: number, height: number): void {
    this.x -= (width - this.width) / 2 / this.zoom;
    this.y -= (height - this.height) / 2 / this.zoom;
    [this.width, this.height] = [Math.max(1, width), Math.max(1, height)];
    if (this.#isFitted) this.fit();
  }

  fit(extent = this.#extent): void {
    this.#extent = extent;
    this.#isFitted = true;
    this.zoom = FITTED_SHARE * this.#fillingZoom();
    this.x = (extent.left + extent.right - this.width / this.zoom) / 2;
    this.y = (extent.top + extent.bottom - this.height / this.zoom) / 2;
  }

  /** Moves the map by so many pixels. */
  pan(right: number, down: number): void {
    this.#isFitted = false;
    this.x -= right / this.zoom;
    this.y -= down / this.zoom;
  }

  /** What is under `pixel` stays there. */
  zoomBy(factor: number, pixel: Position = { x: this.width / 2, y: this.height / 2 }): void {
    const filling = this.#fillingZoom();
    const closest = Math.max(CLOSEST_PIXELS_A_CELL, filling / FARTHEST_SHARE);
    this.pan(-pixel.x, -pixel.y);
    this.zoom = Math.max(FARTHEST_SHARE * filling, Math.min(closest, this.zoom * factor));
    this.pan(pixel.x, pixel.y);
  }

  positionOf(pixel: Position): Position {
    return { x: this.x + pixel.x / this.zoom, y: this.y + pixel.y / this.zoom };
  }

  visible(): Box {
    const { x: right, y: bottom } = this.positionOf({ x: this.width, y: this.height });
    return { left: this.x, top: this.y, right, bottom };
  }

  #fillingZoom(): number {
    const { left, top, right, bottom } = this.#extent;
    return Math.min(this.width / (right - left), this.height / (bottom - top));
  }
}
