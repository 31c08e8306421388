// What a press, a drag and a release of the main button do with each tool.
import { HANDLE_PIXELS } from '../draw/marks.js';
import { observerAt, obstacleAt } from '../model/picking.js';
import { type Box, boxBetween, type Position } from '../model/plane.js';
import type { Scene } from '../model/scene.js';
import { spawnSettings } from '../panels/tools.js';
import type { Session } from '../session.js';

const PICK_PIXELS = 6;

export interface Gesture {
  drag?(to: Position): void;
  /** `hasMoved` tells a drag from a click. */
  release?(at: Position, hasMoved: boolean): void;
}

export function beginGesture(session: Session, scene: Scene, start: Position, isAdding: boolean): Gesture {
  const { tool, layers, camera } = session;
  const observer = layers.observers ? observerAt(scene, start, HANDLE_PIXELS / camera.zoom) : undefined;
  if (tool === 'erase') return { release: () => erase(session, scene, start, observer) };
  // With the select tool, a click on a player's avatar means the agent and not the observer that follows it.
  const isLoose = scene.observers.some(({ id, agent }) => id === observer && agent === null);
  if (observer !== undefined && session.mayChange && (tool === 'observer' || (tool === 'select' && isLoose)))
    return dragObserver(session, scene, observer);
  if (tool === 'select') return select(session, scene, start, isAdding);
  if (tool === 'obstacle') return placeObstacle(session, scene, start);
  return { release: (at) => place(session, scene, at) };
}

function select(session: Session, scene: Scene, start: Position, isAdding: boolean): Gesture {
  const { crowd, storey } = scene;
  // Found at the press, since it may have walked on by the release.
  const pressed = crowd.idAt(start, PICK_PIXELS / session.camera.zoom, storey);
  return {
    drag(to) {
      session.sketch = { kind: 'select', box: boxBetween(start, to) };
    },
    release(at, hasMoved) {
      const clicked = pressed === undefined ? [] : [pressed];
      crowd.select(hasMoved ? crowd.idsWithin(boxBetween(start, at), storey) : clicked, isAdding);
      scene.inspect(hasMoved ? undefined : pressed);
    },
  };
}

function placeObstacle(session: Session, scene: Scene, start: Position): Gesture {
  return {
    drag(to) {
      session.sketch = { kind: 'obstacle', box: wholeCells(boxBetween(start, to)) };
    },
    release(at) {
      const box = wholeCells(boxBetween(start, at));
      session.layers.obstacles = true;
      session.command((commands) => commands.addObstacle(box, scene.placeAt(start).height));
    },
  };
}

function wholeCells({ left, top, right, bottom }: Box): Box {
  return { left: Math.floor(left), top: Math.floor(top), right: Math.floor(right) + 1, bottom: Math.floor(bottom) + 1 };
}

/** The world follows the drag, with one call in flight at a time. */
function dragObserver(session: Session, scene: Scene, id: number): Gesture {
  let isSending = false;
  const send = (to: Position): void => {
    isSending = true;
    session.command((commands) =>
      commands.moveObserver(id, scene.placeAt(to)).finally(() => {
        isSending = false;
      }),
    );
  };
  return {
    drag(to) {
      session.sketch = { kind: 'observer', id, at: to };
      if (!isSending) send(to);
    },
    release(at, hasMoved) {
      if (hasMoved) send(at);
    },
  };
}

function place(session: Session, scene: Scene, at: Position): void {
  const { tool, layers } = session;
  const there = scene.placeAt(at);
  if (tool === 'goal') {
    scene.goal = there;
    layers.integration ||= !layers.flow;
  } else if (tool === 'observer') {
    layers.observers = true;
    session.command((commands) => commands.addObserver(there));
  } else if (tool === 'spawn') {
    const settings = spawnSettings();
    if (settings) session.command((commands) => commands.spawn(there, settings.count, settings.team));
  }
}

function erase(session: Session, scene: Scene, at: Position, observer: number | undefined): void {
  const agent = scene.crowd.idAt(at, 0, scene.storey);
  const obstacle = session.layers.obstacles ? obstacleAt(scene, at) : undefined;
  if (observer !== undefined) session.command((commands) => commands.remove('observers', observer));
  else if (agent !== undefined) session.command((commands) => commands.remove('agents', agent));
  else if (obstacle !== undefined) session.command((commands) => commands.remove('obstacles', obstacle));
}
