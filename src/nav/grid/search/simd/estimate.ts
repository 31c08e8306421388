// The bound of `Estimator`, from the landmarks' distances that each vertex carries, four at once.
import { VERTEX_CELL, VERTEX_DISTANCES } from '../jump-layout';

/** Of a vertex's distances. Those past the last landmark are 0. */
let distanceBytes: usize = 0;
let straightCost: i64 = 0;
let diagonalCost: i64 = 0;

export function setGround(bytes: usize, straight: i32, diagonal: i32): void {
  distanceBytes = bytes;
  straightCost = straight;
  diagonalCost = diagonal;
}

export function columnsApart(first: i32, second: i32): i32 {
  return abs((first & 0xffff) - (second & 0xffff));
}

export function rowsApart(first: i32, second: i32): i32 {
  return abs((first >> 16) - (second >> 16));
}

/** Of the shortest 8-way walk between two cells over open ground, such as a jump. */
export function openCost(first: i32, second: i32): i64 {
  const wide = columnsApart(first, second);
  const tall = rowsApart(first, second);
  const straight = abs(wide - tall);
  return straightCost * straight + diagonalCost * ((wide + tall - straight) >> 1);
}

export function estimate(vertex: usize, goal: usize): i64 {
  let bounds = i32x4.splat(0);
  for (let at: usize = 0; at < distanceBytes; at += 16) {
    const apart = i32x4.sub(v128.load(vertex + at, VERTEX_DISTANCES), v128.load(goal + at, VERTEX_DISTANCES));
    bounds = i32x4.max_s(bounds, i32x4.abs(apart));
  }
  bounds = i32x4.max_s(bounds, v128.shuffle<i32>(bounds, bounds, 2, 3, 0, 1));
  bounds = i32x4.max_s(bounds, v128.shuffle<i32>(bounds, bounds, 1, 0, 3, 2));
  return max<i64>(
    i32x4.extract_lane(bounds, 0),
    openCost(load<i32>(vertex, VERTEX_CELL), load<i32>(goal, VERTEX_CELL)),
  );
}

export function lastDistanceOf(vertex: usize): i32 {
  return load<i32>(vertex + distanceBytes, VERTEX_DISTANCES - 4);
}
