// What the agents' colours mean, and how many have each.
import { Inputs } from '../draw/inputs.js';
import { type Scheme, schemeOf } from '../draw/palette.js';
import type { Colouring, Session } from '../session.js';
import { byId, row, setChildren, setText, whole } from './elements.js';

const MAX_ROWS = 8;

export function legend(session: Session): () => void {
  const counted = new Inputs();
  const choices = [...byId('colouring').querySelectorAll('button')];
  for (const choice of choices)
    choice.onclick = () => {
      session.colouring = choice.value as Colouring;
      session.chosen();
    };

  return () => {
    const { colouring, scene } = session;
    const crowd = scene?.crowd;
    if (!counted.differFrom(crowd, crowd?.revision, colouring)) return;
    for (const choice of choices) choice.ariaPressed = String(choice.value === colouring);
    setText(byId('agent-count'), crowd ? whole(crowd.count) : '');
    setChildren(byId('legend'), crowd ? rowsOf(schemeOf(crowd, colouring)) : []);
  };
}

function rowsOf({ values, colours, nameOf }: Scheme): HTMLElement[] {
  const counts = [...countsOf(values)].sort(([first], [second]) => first - second);
  const rows = counts
    .slice(0, MAX_ROWS)
    .map(([value, count]) => row(nameOf(value), whole(count), colours[value % colours.length]));
  const others = counts.slice(MAX_ROWS).reduce((sum, [, count]) => sum + count, 0);
  return others > 0 ? [...rows, row(`${whole(counts.length - MAX_ROWS)} more teams`, whole(others))] : rows;
}

function countsOf(values: Scheme['values']): Map<number, number> {
  const counts = new Map<number, number>();
  // Nearly all values are small, and an array counts those many times as fast as a map.
  const small = new Uint32Array(256);
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (value < small.length) small[value]++;
    else counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  for (const [value, count] of small.entries()) if (count > 0) counts.set(value, count);
  return counts;
}
