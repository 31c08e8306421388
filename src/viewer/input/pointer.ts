// The mouse on the map: the camera, orders, and the start and end of each tool's gesture.
import { distance } from '../model/picking.js';
import type { Position } from '../model/plane.js';
import type { Session } from '../session.js';
import { beginGesture, type Gesture, order } from './gestures.js';

const BUTTON = { main: 0, right: 2 };
/** A hand that shakes less than this has clicked. */
const DRAG_PIXELS = 4;
const WHEEL_PIXELS_TO_DOUBLE = 350;
const WHEEL_LINE_PIXELS = 30;

interface Press {
  start: Position;
  last: Position;
  hasMoved: boolean;
  pans: boolean;
  gesture: Gesture;
}

export function listenToPointer(surface: HTMLElement, session: Session): void {
  const { camera } = session;
  let press: Press | undefined;
  const endPress = (): void => {
    press = undefined;
    session.sketch = undefined;
    session.cancelPress = undefined;
    session.changed();
  };

  surface.addEventListener('pointerdown', (event) => {
    if (press) return;
    surface.setPointerCapture(event.pointerId);
    session.dismissNotice();
    press = beginPress(session, event);
    session.cancelPress = () => {
      press?.gesture.cancel?.();
      endPress();
    };
  });
  surface.addEventListener('pointermove', (event) => {
    if (!event.isPrimary) return;
    if (press) drag(session, press, offsetOf(event));
    session.pointer = camera.positionOf(offsetOf(event));
    session.changed();
  });
  surface.addEventListener('pointerup', (event) => {
    press?.gesture.release?.(camera.positionOf(offsetOf(event)), press.hasMoved);
    session.chosen();
  });
  // After a release, and also when the browser takes the pointer away.
  surface.addEventListener('lostpointercapture', endPress);
  surface.addEventListener('pointerleave', () => {
    session.pointer = undefined;
    session.changed();
  });
  surface.addEventListener('contextmenu', (event) => event.preventDefault());
  surface.addEventListener('wheel', (event) => zoom(session, event), { passive: false });
}

function beginPress(session: Session, event: PointerEvent): Press {
  const { scene, camera, tool } = session;
  const start = offsetOf(event);
  const pans = event.button !== BUTTON.main || tool === 'pan';
  let gesture: Gesture = {};
  if (scene && !pans) gesture = beginGesture(session, scene, camera.positionOf(start), event.shiftKey);
  else if (scene && event.button === BUTTON.right) gesture = order(session, scene, 'move', event.shiftKey);
  return { start, last: start, hasMoved: false, pans, gesture };
}

function drag({ camera }: Session, press: Press, pixel: Position): void {
  press.hasMoved ||= distance(press.start, pixel) > DRAG_PIXELS;
  if (!press.hasMoved) return;
  if (press.pans) camera.pan(pixel.x - press.last.x, pixel.y - press.last.y);
  else press.gesture.drag?.(camera.positionOf(pixel));
  press.last = pixel;
}

function zoom(session: Session, event: WheelEvent): void {
  event.preventDefault();
  const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE_PIXELS);
  session.camera.zoomBy(2 ** (-pixels / WHEEL_PIXELS_TO_DOUBLE), offsetOf(event));
  session.changed();
}

function offsetOf({ offsetX, offsetY }: MouseEvent): Position {
  return { x: offsetX, y: offsetY };
}
