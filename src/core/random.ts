/** Mixes 32 bits so that each input bit changes about half of the output. */
function scramble(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  return (bits ^ (bits >>> 15)) >>> 0;
}

export type Random = () => number;

/** Numbers in [0, 1) that depend only on the 32-bit keys, such as a seed, an agent and a tick. */
export function seededRandom(...keys: number[]): Random {
  let state = keys.reduce((mixed, key) => scramble((mixed + 0x9e3779b9) ^ key), 0);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    return scramble(state) / 0x1_0000_0000;
  };
}
