// What a press, a drag and a release do: the main button's with each tool, and the right one's.
import { HANDLE_PIXELS } from '../draw/marks.js';
import { groundAt } from '../model/floors.js';
import { observerAt, obstacleAt } from '../model/picking.js';
import { type Box, boxBetween, type Position } from '../model/plane.js';
import type { Scene } from '../model/scene.js';
import { chosenFormation, spawnSettings } from '../panels/tools.js';
import type { Session } from '../session.js';
import type { OrderChoice } from '../wire/commands.js';

const PICK_PIXELS = 6;

export interface Gesture {
  drag?(to: Position): void;
  /** `hasMoved` tells a drag from a click. */
  release?(at: Position, hasMoved: boolean): void;
  /** Undoes what the drag has done so far. */
  cancel?(): void;
}

export function beginGesture(session: Session, scene: Scene, start: Position, isAdding: boolean): Gesture {
  const { tool, layers, camera } = session;
  const observer = layers.observers ? observerAt(scene, start, HANDLE_PIXELS / camera.zoom) : undefined;
  if (tool === 'erase') return erase(session, scene, start, observer);
  if (tool === 'attack') return order(session, scene, 'attackMove', isAdding);
  // With the select tool, a click on a player's avatar means the agent and not the observer that follows it.
  const isLoose = scene.observers.some(({ id, agent }) => id === observer && agent === null);
  if (observer !== undefined && session.mayChange && (tool === 'observer' || (tool === 'select' && isLoose)))
    return dragObserver(session, scene, observer);
  if (tool === 'select') return select(session, scene, start, isAdding);
  if (tool === 'obstacle') return placeObstacle(session, start);
  return { release: (at) => place(session, scene, at) };
}

/** With `queue`, the order follows those that the selection has, and the tool stays for the next. */
export function order(session: Session, scene: Scene, type: OrderChoice['type'], queue: boolean): Gesture {
  return {
    release(at, hasMoved) {
      // A drag with the right button has panned.
      if (hasMoved && type === 'move') return;
      const to = groundAt(scene, at);
      if (session.tool === 'attack' && !queue) session.tool = 'select';
      session.command(async (commands) => {
        await commands.order({ type, formation: chosenFormation(), queue }, to);
        scene.goal = to;
      });
    },
  };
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

function placeObstacle(session: Session, start: Position): Gesture {
  return {
    drag(to) {
      session.sketch = { kind: 'obstacle', box: wholeCells(boxBetween(start, to)) };
    },
    release(at) {
      const box = wholeCells(boxBetween(start, at));
      session.layers.obstacles = true;
      session.command((commands) => commands.addObstacle(box));
    },
  };
}

function wholeCells({ left, top, right, bottom }: Box): Box {
  return { left: Math.floor(left), top: Math.floor(top), right: Math.floor(right) + 1, bottom: Math.floor(bottom) + 1 };
}

/** The world follows the drag, with one call in flight at a time. */
function dragObserver(session: Session, scene: Scene, id: number): Gesture {
  const before = scene.observers.find((observer) => observer.id === id);
  let isSending = false;
  const send = (to: Position): void => {
    isSending = true;
    session.command((commands) =>
      commands.moveObserver(id, groundAt(scene, to)).finally(() => {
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
    cancel() {
      if (before && session.sketch) session.command((commands) => commands.restoreObserver(before));
    },
  };
}

function place(session: Session, scene: Scene, at: Position): void {
  const { tool, layers } = session;
  const there = groundAt(scene, at);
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

/** What is right under the pointer goes before what is only near it. It is found at the press, as in `select`. */
function erase(session: Session, scene: Scene, at: Position, observer: number | undefined): Gesture {
  const { layers, camera } = session;
  const within = (reach: number) =>
    [
      ['agents', scene.crowd.idAt(at, reach, scene.storey)],
      ['obstacles', layers.obstacles ? obstacleAt(scene, at, reach) : undefined],
    ] as const;
  const candidates = [['observers', observer] as const, ...within(0), ...within(PICK_PIXELS / camera.zoom)];
  const [kind, id] = candidates.find(([, found]) => found !== undefined) ?? [];
  return {
    release() {
      if (kind && id !== undefined) session.command((commands) => commands.remove(kind, id));
    },
  };
}
