import { Vector3 } from '../../src/nav/vector.js';

/** How often a method is called while `work` runs. A spy would keep the arguments of millions of calls. */
export async function callsOf(owner, method, work) {
  const original = owner[method];
  let calls = 0;
  owner[method] = function (...parameters) {
    calls++;
    return original.apply(this, parameters);
  };
  try {
    await work();
  } finally {
    owner[method] = original;
  }
  return calls;
}

export const distancesMeasured = (work) => callsOf(Vector3.prototype, 'distanceTo', work);
export const positionsRead = (work) => callsOf(Vector3.prototype, 'read', work);
