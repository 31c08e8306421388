// Slow and plain answers about a grid, worked out with none of the product's code.

export const range = (count) => Array.from({ length: count }, (_, index) => index);
export const distance = (a, b) => Math.hypot(...a.map((value, axis) => value - b[axis]));
export const lengthOf = (points) =>
  points.slice(1).reduce((sum, point, before) => sum + distance(points[before], point), 0);
export const rowsWhere = (width, height, letter) =>
  range(height).map((y) =>
    range(width)
      .map((x) => letter(x, y))
      .join(''),
  );
export const openRows = (width, height) => rowsWhere(width, height, () => '.');
export const between = (a, b, share) => a.map((value, axis) => value + (b[axis] - value) * share);

/** Rows with an `S` and a `G` in them, as the rows without and the centres of those two cells. */
export function picture(rows) {
  const find = (letter) => {
    const y = rows.findIndex((row) => row.includes(letter));
    return [rows[y].indexOf(letter) + 0.5, y + 0.5];
  };
  return { rows: rows.map((row) => row.replace(/[SG]/g, '.')), from: find('S'), to: find('G') };
}

/** Slabs of the given letters on open ground, and single walls at the rate `speckle`. */
export function brokenGround(random, width, height, letters, speckle) {
  const slabs = range((width * height) / 90).map(() => {
    const [x, y] = [random() * width, random() * height];
    const [wide, tall] = random() < 0.5 ? [1 + 11 * random(), 1 + 2 * random()] : [1 + 2 * random(), 1 + 11 * random()];
    return { x, y, wide, tall, letter: letters[Math.floor(random() * letters.length)] };
  });
  const covering = (x, y) =>
    slabs.find((slab) => x >= slab.x && x < slab.x + slab.wide && y >= slab.y && y < slab.y + slab.tall);
  return rowsWhere(width, height, (x, y) => (random() < speckle ? '#' : (covering(x, y)?.letter ?? '.')));
}

export class Oracle {
  readonly width;
  readonly height;

  constructor(readonly rows) {
    this.width = rows[0].length;
    this.height = rows.length;
  }

  cost(x, y) {
    const letter = this.rows[y]?.[x] ?? '#';
    return letter === '.' ? 1 : Number(letter) || Infinity;
  }

  /** What a body `size` cells wide pays with its corner on a cell. */
  bodyCost(x, y, size) {
    const cells = range(size * size).map((index) => [index % size, Math.floor(index / size)]);
    if (cells.some(([across, down]) => this.cost(x + across, y + down) === Infinity)) return Infinity;
    const central = cells.filter((cell) => cell.every((offset) => Math.abs(offset + 0.5 - size / 2) <= 0.5));
    return Math.max(...central.map(([across, down]) => this.cost(x + across, y + down)));
  }

  /** The centres at which a body of that size stands on the lattice. */
  stands(size = 1) {
    const cells = range(this.width * this.height).map((index) => [index % this.width, Math.floor(index / this.width)]);
    return cells.filter(([x, y]) => this.bodyCost(x, y, size) < Infinity).map(([x, y]) => [x + size / 2, y + size / 2]);
  }

  /** A function that gives the cheapest cost from `from` to any stand. */
  costsFrom(from, size = 1) {
    const { width, height } = this;
    const costs = range(width * height).map((index) => this.bodyCost(index % width, Math.floor(index / width), size));
    const costAt = (x, y) => (x < 0 || x >= width ? Infinity : (costs[y * width + x] ?? Infinity));
    const indexOf = ([x, y]) => (y - size / 2) * width + x - size / 2;
    const best = costs.map(() => Infinity);
    best[indexOf(from)] = 0;
    const pending = new Set([indexOf(from)]);
    for (const cell of pending) {
      pending.delete(cell);
      const [x, y] = [cell % width, Math.floor(cell / width)];
      for (const step of range(9)) {
        const [across, down] = [(step % 3) - 1, Math.floor(step / 3) - 1];
        if (costAt(x + across, y) === Infinity || costAt(x, y + down) === Infinity) continue;
        const cost = best[cell] + (Math.hypot(across, down) * (costs[cell] + costAt(x + across, y + down))) / 2;
        if (!(cost < best[cell + down * width + across] - 1e-9)) continue;
        best[cell + down * width + across] = cost;
        pending.add(cell + down * width + across);
      }
    }
    return (to) => best[indexOf(to)];
  }

  /** The distance to the nearest wall, or `reach` if that is less. */
  clearance([x, y], reach) {
    let least = reach;
    for (let row = Math.floor(y - reach); row <= y + reach; row++) {
      for (let column = Math.floor(x - reach); column <= x + reach; column++) {
        if (this.cost(column, row) < Infinity) continue;
        least = Math.min(least, Math.hypot(Math.max(column - x, 0, x - column - 1), Math.max(row - y, 0, y - row - 1)));
      }
    }
    return least;
  }

  /** The cheapest of the cells that a point touches. */
  costUnder([x, y]) {
    return Math.min(
      ...[-1e-5, 1e-5].flatMap((across) =>
        [-1e-5, 1e-5].map((down) => this.cost(Math.floor(x + across), Math.floor(y + down))),
      ),
    );
  }

  fits(point, radius) {
    return this.costUnder(point) < Infinity && this.clearance(point, radius) >= radius - 1e-4;
  }

  isClear(points, radius) {
    return this.samples(points).every(({ at }) => this.fits(at, radius));
  }

  costAlong(points) {
    return this.samples(points).reduce((sum, { at, length }) => sum + length * this.costUnder(at), 0);
  }

  private samples(points) {
    return points.slice(1).flatMap((to, before) => {
      const length = distance(points[before], to);
      const count = Math.ceil(length / 0.05);
      return range(count).map((index) => ({
        at: between(points[before], to, (index + 0.5) / count),
        length: length / count,
      }));
    });
  }
}
