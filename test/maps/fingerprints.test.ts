// A snapshot is restored only on a map with the fingerprint that it names, so a rename in the source must not change one.
import { expect, it } from 'vitest';
import { readMap } from '../../src/maps/loading/read-map.js';
import { mapLoadParams } from '../../src/protocol/maps.js';

const rows = ['...', '.#.', '...'];
const corners = [
  [0, 0],
  [9, 0],
  [9, 9],
  [0, 9],
];

it.each([
  ['a grid', { rows }, 'de891f3f03106743bd7d541f9926c4b3e5c49cfa67605bd4f476968d907e580f'],
  [
    'hexagons',
    { rows, hex: { orientation: 'pointy', shifted: 'odd' } },
    '99daf4ecedd3556505db7cfd89637f6aaff25f93a436ec10028f6040d5703d99',
  ],
  [
    'an outline',
    { outline: { boundary: corners } },
    '1590e6a0b61a7615dcc89a326f753fb207a3989b75e45ae5d253c9fa57af6bab',
  ],
  [
    'a navmesh',
    { mesh: { vertices: corners.slice(0, 3), polygons: [[0, 1, 2]] } },
    'b5310841a5bd61b3fd3ec5cd63f27c8075566c0cb48286c8d91d444e23bc8e02',
  ],
  [
    'a level',
    { data: Buffer.from('v 0 0 0\nv 0 0 9\nv 9 0 9\nf 1 2 3\n'), format: 'obj' },
    '6604e67967dd12242e159370afc1fb15cd7489dd633eb6e77107664ca6c9ee12',
  ],
])('%s has the fingerprint that snapshots hold', async (_, source, fingerprint) => {
  const map = await readMap(mapLoadParams.parse({ name: 'a', ...source }), { landmarkMegabytes: 1 });
  expect(map.fingerprint).toBe(fingerprint);
});
