import type { Session } from '../session.js';

const PAN_PIXELS = 80;
const ZOOM_STEP = 1.4;

/** A control with a `data-key` is clicked by that key. The rest move the camera. */
export function listenToKeys(session: Session): void {
  const { camera } = session;
  const actions: Record<string, (() => void) | undefined> = {
    ArrowLeft: () => camera.pan(PAN_PIXELS, 0),
    ArrowRight: () => camera.pan(-PAN_PIXELS, 0),
    ArrowUp: () => camera.pan(0, PAN_PIXELS),
    ArrowDown: () => camera.pan(0, -PAN_PIXELS),
    '+': () => camera.zoomBy(ZOOM_STEP),
    '=': () => camera.zoomBy(ZOOM_STEP),
    '-': () => camera.zoomBy(1 / ZOOM_STEP),
    Escape: () => (session.cancelPress ? session.cancelPress() : dropChoices(session)),
  };
  // A list keeps the focus after a click on it, but only one who came to it by Tab means its keys.
  let isTabbing = false;
  addEventListener('pointerdown', () => {
    isTabbing = false;
  });
  addEventListener('keydown', (event) => {
    isTabbing ||= event.key === 'Tab';
    if (isForControl(event, isTabbing) || event.ctrlKey || event.metaKey || event.altKey) return;
    const control = document.querySelector<HTMLElement>(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`);
    const action = control ? () => control.click() : actions[event.key];
    if (action === undefined) return;
    event.preventDefault();
    action();
    session.changed();
  });
}

function isForControl({ target, key }: KeyboardEvent, isTabbing: boolean): boolean {
  const isWithin = (selector: string): boolean => (target as Element).closest(selector) !== null;
  if (isWithin('dialog')) return true;
  return key.startsWith('Arrow') && (isWithin('input[type=number]') || (isTabbing && isWithin('select')));
}

function dropChoices(session: Session): void {
  session.tool = 'select';
  session.scene?.crowd.select([]);
  session.scene?.inspect(undefined);
  session.dismissNotice();
}
