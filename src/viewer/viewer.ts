// The page's entry.
import { stage } from './draw/stage.js';
import { listenToKeys } from './input/keys.js';
import { listenToPointer } from './input/pointer.js';
import { connection } from './panels/connection.js';
import { byId } from './panels/elements.js';
import { header } from './panels/header.js';
import { inspector } from './panels/inspector.js';
import { layers } from './panels/layers.js';
import { legend } from './panels/legend.js';
import { readout } from './panels/readout.js';
import { tickChart } from './panels/tick-chart.js';
import { tools } from './panels/tools.js';
import { Session } from './session.js';

const session = new Session();
const paint = stage(session);
const panels = [connection, header, tools, layers, legend, inspector, tickChart, readout].map((make) => make(session));
let shownRevision = -1;

function show(): void {
  requestAnimationFrame(show);
  paint(performance.now());
  if (shownRevision === session.revision) return;
  shownRevision = session.revision;
  for (const refresh of panels) refresh();
}

listenToPointer(byId('marks'), session);
listenToKeys(session);
addEventListener('hashchange', () => session.followAddress());
show();
void session.link.run();
