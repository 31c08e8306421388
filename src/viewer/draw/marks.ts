// The canvas over the agents, for what moves with them or with the pointer.
import { distance } from '../model/picking.js';
import { type Box, isWithin, type Position } from '../model/plane.js';
import type { Scene } from '../model/scene.js';
import { holds } from '../model/storeys.js';
import type { Session } from '../session.js';
import { INK, OBSERVER, OBSTACLE, SELECTION, schemeOf } from './palette.js';
import { addCircle, addLine, addPolyline, Pen } from './pen.js';

export const HANDLE_PIXELS = 8;
/** Each line is placed anew for every frame of the screen. */
const MAX_FIGHT_LINES = 2000;
const WHITE = 0xffffff;

export function drawMarks(canvas: HTMLCanvasElement, session: Session, now: number): void {
  const { scene, camera, layers, sketch } = session;
  const pen = new Pen(canvas, camera);
  if (scene === undefined) return;
  drawRoutes(pen, scene, session, now);
  if (layers.fights) drawFights(pen, scene, session, now);
  if (layers.observers) drawObservers(pen, scene, sketch, now);
  if (scene.field && (layers.integration || layers.flow)) drawGoal(pen, scene.field.goal);
  const inspected = scene.inspected === undefined ? undefined : scene.crowd.shownAt(scene.inspected, now);
  if (inspected) pen.stroke(addCircle(new Path2D(), inspected, inspected.radius + 6 / pen.zoom), INK, 1, 2);
  if (sketch && 'box' in sketch) drawBox(pen, sketch.box, sketch.kind === 'select' ? SELECTION : OBSTACLE);
}

/** All that the marks depend on. A canvas that is cleared for nothing is still sent to the screen again. */
export function inputsOfMarks({ scene, layers, sketch, revision }: Session, now: number): unknown[] {
  if (scene === undefined) return [];
  const { routes, inspected, field, crowd } = scene;
  const observers = layers.observers ? scene.observers : [];
  const showsFights = layers.fights && scene.targets.size > 0;
  if (routes.length > 0 || showsFights || inspected !== undefined || observers.some(({ agent }) => agent !== null))
    return [revision, crowd.progress(now)];
  return observers.length > 0 || sketch || (field && (layers.integration || layers.flow)) ? [revision] : [];
}

function drawRoutes(pen: Pen, { crowd, routes }: Scene, { colouring }: Session, now: number): void {
  const { values, colours } = schemeOf(crowd, colouring);
  for (const { agent, waypoints, isEstimate } of routes) {
    const start = crowd.shownAt(agent, now);
    if (start === undefined) continue;
    const colour = colours[values[crowd.indexOf(agent)] % colours.length];
    // Backward, so that the dashes stand still while the agent moves.
    const line = addPolyline(new Path2D(), [start, ...waypoints].reverse());
    pen.stroke(line, colour, routes.length > 1 ? 0.4 : 0.9, 1.25, isEstimate ? 4 : 0);
    pen.fill(addCircle(new Path2D(), waypoints[waypoints.length - 1], 2 / pen.zoom), colour, 0.7);
  }
}

/** A line from each fighter's edge to its target's. */
function drawFights(pen: Pen, { crowd, targets, storey }: Scene, { colouring }: Session, now: number): void {
  const { values, colours } = schemeOf(crowd, colouring);
  const lines = colours.map(() => new Path2D());
  let count = 0;
  for (const [agent, target] of targets) {
    const from = crowd.shownAt(agent, now);
    const to = from && holds(storey, from.height) && isWithin(pen.visible, from) && crowd.shownAt(target, now);
    if (!to) continue;
    const length = distance(from, to) || 1;
    const [x, y] = [(to.x - from.x) / length, (to.y - from.y) / length];
    const path = lines[values[crowd.indexOf(agent)] % colours.length];
    addLine(path, from.x + x * from.radius, from.y + y * from.radius, to.x - x * to.radius, to.y - y * to.radius);
    if (++count === MAX_FIGHT_LINES) break;
  }
  for (const [index, path] of lines.entries()) pen.stroke(path, colours[index], 0.75, 1.25);
}

function drawObservers(pen: Pen, { observers, ground, crowd }: Scene, sketch: Session['sketch'], now: number): void {
  const { plane } = ground;
  const [nearRings, farRings, handles, pupils] = Array.from({ length: 4 }, () => new Path2D());
  for (const { id, at, agent, near, far } of observers) {
    const dragged = sketch?.kind === 'observer' && sketch.id === id ? sketch.at : undefined;
    const centre = dragged ?? (agent === null ? undefined : crowd.shownAt(agent, now)) ?? plane.project(at);
    addCircle(nearRings, centre, near / plane.unit);
    addCircle(farRings, centre, far / plane.unit);
    addCircle(handles, centre, HANDLE_PIXELS / pen.zoom);
    if (agent === null) addCircle(pupils, centre, (HANDLE_PIXELS - 3) / pen.zoom);
  }
  pen.fill(nearRings, OBSERVER, 0.07);
  pen.stroke(nearRings, OBSERVER, 0.9, 1.5);
  pen.stroke(farRings, OBSERVER, 0.8, 1.25, 6);
  pen.stroke(handles, WHITE, 1, 4);
  pen.stroke(handles, OBSERVER, 1, 2);
  pen.fill(pupils, OBSERVER);
}

function drawGoal(pen: Pen, goal: Position): void {
  const ring = addCircle(new Path2D(), goal, 6 / pen.zoom);
  pen.fill(ring, WHITE);
  pen.stroke(ring, INK, 1, 2);
  pen.fill(addCircle(new Path2D(), goal, 2.5 / pen.zoom), INK);
}

function drawBox(pen: Pen, { left, top, right, bottom }: Box, colour: number): void {
  const outline = new Path2D();
  outline.rect(left, top, right - left, bottom - top);
  pen.fill(outline, colour, 0.15);
  pen.stroke(outline, colour, 1, 1.5);
}
