// Rooms, plateaus and the junctions of a maze all stand on a lattice, numbered row by row.
import type { Random } from '../src/core/random.js';
import { pick } from './chance.js';

export interface Lattice {
  columns: number;
  rows: number;
}

/** Two neighbouring nodes, the lesser first. */
export type Link = [number, number];

/** Links that join every node: a random tree, and `loopShare` of the other pairs of neighbours. */
export function linkLattice(random: Random, lattice: Lattice, loopShare: number): Link[] {
  const parents = growTree(random, lattice);
  const links: Link[] = [];
  for (let node = 0; node < parents.length; node++) {
    for (const other of neighbours(lattice, node)) {
      if (other < node) continue;
      if (parents[node] === other || parents[other] === node || random() < loopShare) links.push([node, other]);
    }
  }
  return links;
}

const UNVISITED = -1;

/** Each node's parent in a depth-first walk, which makes long passages with few branches. */
function growTree(random: Random, lattice: Lattice): Int32Array {
  const parents = new Int32Array(lattice.columns * lattice.rows).fill(UNVISITED);
  parents[0] = 0;
  let node = 0;
  for (let unvisited = parents.length - 1; unvisited > 0; ) {
    const choices = neighbours(lattice, node).filter((other) => parents[other] === UNVISITED);
    if (choices.length === 0) {
      node = parents[node];
    } else {
      const next = pick(random, choices);
      parents[next] = node;
      node = next;
      unvisited--;
    }
  }
  return parents;
}

function neighbours({ columns, rows }: Lattice, node: number): number[] {
  const found: number[] = [];
  if (node >= columns) found.push(node - columns);
  if (node % columns > 0) found.push(node - 1);
  if (node % columns < columns - 1) found.push(node + 1);
  if (node < columns * (rows - 1)) found.push(node + columns);
  return found;
}
