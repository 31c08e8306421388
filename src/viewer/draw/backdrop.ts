// The canvas under the agents. It is drawn only when the map, a layer or the camera changes.

import { POSITION3_SIZE } from '../model/plane.js';
import type { Scene } from '../model/scene.js';
import type { Session } from '../session.js';
import { drawFlow, drawIntegration } from './field.js';
import { drawLinks, drawObstacles, drawPortals } from './fixtures.js';
import { drawCellEdges, drawCells } from './grid.js';
import { drawInfluence } from './influence.js';
import { Inputs } from './inputs.js';
import { drawNavmesh } from './navmesh.js';
import { Pen } from './pen.js';

/** With more shapes than this, the old picture is slid and stretched until the camera has come to rest. */
const QUICK_SHAPES = 5000;
const REST_MS = 120;

export class Backdrop {
  readonly #canvas: HTMLCanvasElement;
  readonly #content = new Inputs();
  readonly #view = new Inputs();
  #drawn = { x: 0, y: 0, zoom: 1 };
  /** Set while the picture is of an earlier view. */
  #movedAt: number | undefined;

  constructor(canvas: HTMLCanvasElement) {
    this.#canvas = canvas;
  }

  paint({ scene, camera, layers }: Session, now: number): void {
    const { x, y, zoom, width, height } = camera;
    const parts = scene
      ? [scene.ground, scene.storey, scene.portals, scene.field, scene.influence, scene.obstacles, scene.links]
      : [];
    const isStale = this.#content.differFrom(...parts, ...Object.values(layers), width, height, devicePixelRatio);
    if (this.#view.differFrom(x, y, zoom)) this.#movedAt = now;
    if (!isStale && this.#movedAt === undefined) return;
    if (!isStale && scene && shapesIn(scene, layers) > QUICK_SHAPES && now - (this.#movedAt ?? 0) < REST_MS) {
      const [right, down] = [(this.#drawn.x - x) * zoom, (this.#drawn.y - y) * zoom];
      this.#canvas.style.transform = `translate(${right}px, ${down}px) scale(${zoom / this.#drawn.zoom})`;
      return;
    }
    const pen = new Pen(this.#canvas, camera);
    if (scene) drawLayers(pen, scene, layers);
    this.#canvas.style.transform = '';
    this.#drawn = { x, y, zoom };
    this.#movedAt = undefined;
  }
}

function shapesIn({ ground, portals, obstacles }: Scene, layers: Session['layers']): number {
  const portalCount = layers.portals && portals ? portals.ends.length / (2 * POSITION3_SIZE) : 0;
  return (ground.kind === 'mesh' ? ground.mesh.count : 0) + portalCount + (layers.obstacles ? obstacles.length : 0);
}

function drawLayers(pen: Pen, scene: Scene, layers: Session['layers']): void {
  const { ground, field, portals } = scene;
  if (ground.kind === 'mesh') drawNavmesh(pen, ground, scene.storey, layers);
  else {
    drawCells(pen, ground, layers.costs || layers.integration ? 'costs' : 'terrain');
    if (field && layers.integration) drawIntegration(pen, field);
    drawCellEdges(pen, ground);
    if (field && layers.flow) drawFlow(pen, field);
  }
  if (scene.influence) drawInfluence(pen, scene.influence);
  if (portals && layers.portals) drawPortals(pen, scene, portals);
  if (layers.obstacles) {
    drawObstacles(pen, scene);
    drawLinks(pen, scene);
  }
}
