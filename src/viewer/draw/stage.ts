// The four canvases, one over the other.
import { byId } from '../panels/elements.js';
import type { Session } from '../session.js';
import { AgentPainter } from './agent-painter.js';
import { Backdrop } from './backdrop.js';
import { drawFog, inputsOfFog } from './fog.js';
import { Inputs } from './inputs.js';
import { drawMarks, inputsOfMarks } from './marks.js';

/** Returns what paints them. Each is painted only if what it shows has changed. */
export function stage(session: Session): (now: number) => void {
  const { camera } = session;
  const backdrop = new Backdrop(byId('backdrop'));
  const agents = AgentPainter.on(byId('agents'));
  const marks = byId<HTMLCanvasElement>('marks');
  const [fogged, marked] = [new Inputs(), new Inputs()];
  byId('no-webgl').hidden = agents !== undefined;
  new ResizeObserver(([{ contentRect }]) => {
    camera.resize(contentRect.width, contentRect.height);
    session.changed();
  }).observe(marks);

  return (now) => {
    const { scene } = session;
    backdrop.paint(session, now);
    agents?.paint(scene, camera, session.colouring, now);
    if (fogged.differFrom(...inputsOfFog(session))) drawFog(byId('fog'), session);
    if (marked.differFrom(...inputsOfMarks(session, now))) drawMarks(marks, session, now);
  };
}
