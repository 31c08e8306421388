import { expect, it } from 'vitest';
import { seededRandom } from '../../../src/core/random.js';
import { Vector3 } from '../../../src/nav/vector.js';
import { Offers } from '../../../src/sim/ai/offers.js';
import { range } from '../../support/oracle.js';
import { distancesMeasured } from '../../support/work.js';

const seat = (id, x, y) => ({ id, action: 'sit', at: [x, y, 0], reach: 1, capacity: 1 });

it('gives the nearest offer with spare capacity, and of two the older, as offers fill, empty, come and go', () => {
  const random = seededRandom(1);
  const whole = (most) => Math.floor(random() * most);
  const offers = new Offers();
  for (const id of range(300)) offers.add(seat(id, whole(20), whole(20)));
  const used = [];
  for (const turn of range(3000)) {
    if (turn % 500 === 0) {
      offers.delete(turn / 500);
      offers.add(seat(300 + turn, whole(20), whole(20)));
    }
    const [from, within] = [new Vector3(whole(20), whole(20), 0), 1 + whole(12)];
    const suits = ({ id }) => id % 7 !== turn % 7;
    const distanceOf = ({ at }) => new Vector3(...at).distanceTo(from);
    const [expected] = [...offers.byId.values()]
      .filter((each) => each.users === 0 && suits(each) && distanceOf(each) < within)
      .sort((first, second) => distanceOf(first) - distanceOf(second));
    const found = offers.nearest('sit', from, within, suits);
    expect(found).toBe(expected);
    if (found) used.push(Object.assign(found, { users: 1 }));
    if (used.length > 250) offers.release(used.splice(whole(250), 1)[0]);
  }
});

it('fills many offers from one position without scanning them all each time', async () => {
  const offers = new Offers();
  for (const id of range(3000)) offers.add(seat(id, id % 60, Math.floor(id / 60)));
  const measured = await distancesMeasured(() => {
    for (const _ of range(3000)) offers.nearest('sit', new Vector3(30, 25, 0), Infinity, () => true).users++;
  });
  expect(measured).toBeLessThan((3000 * 3000) / 4);
});
