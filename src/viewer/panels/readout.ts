// The point under the pointer, in the game's own axes, and what the ground is there.
import { Inputs } from '../draw/inputs.js';
import { groundAt } from '../model/floors.js';
import { cellAt, WALL } from '../model/ground.js';
import type { Position } from '../model/plane.js';
import type { Scene } from '../model/scene.js';
import type { Session } from '../session.js';
import { byId, rounded, setText } from './elements.js';

export function readout(session: Session): () => void {
  const shown = new Inputs();
  return () => {
    const { scene, pointer, layers } = session;
    const showsField = layers.integration || layers.flow;
    if (!shown.differFrom(pointer, scene?.ground, scene?.storey, showsField && scene?.field)) return;
    setText(byId('readout'), scene && pointer ? factsAt(scene, pointer, showsField).join(' · ') : '');
  };
}

function factsAt(scene: Scene, position: Position, showsField: boolean): string[] {
  const { ground, field, storey } = scene;
  const facts = [ground.plane.pointOf(groundAt(scene, position)).map(rounded).join(', ')];
  const index = ground.kind === 'grid' ? cellAt(ground, position) : ground.mesh.floorAt(position, storey)?.polygon;
  if (index === undefined) return facts;
  if (ground.kind === 'grid') facts.push(ground.typeNames[ground.types[index]]);
  facts.push(ground.costs[index] === WALL ? 'blocked' : `cost ${ground.costs[index]}`);
  const toGoal = showsField && field ? field.integration[cellAt(field, position) ?? -1] : undefined;
  if (toGoal !== undefined && toGoal < Infinity) facts.push(`${rounded(toGoal)} to the goal`);
  return facts;
}
