interface Generation<Piece> {
  holders: number;
  /** The pieces that it has and the next version has not. */
  replaced: Piece[];
}

let lastSerial = 0;
let lastPrivateSerial = 0;

/** Names a version of a terrain, as a key for caches. It never affects a result. */
export function nextSerial(): number {
  return ++lastSerial;
}

/** The same on any thread, for a version that no other thread sees. */
export function nextPrivateSerial(): number {
  return --lastPrivateSerial;
}

/** Frees the shared pieces of old versions once no job reads them. */
export class Versions<Piece> {
  private readonly free: (piece: Piece) => void;
  /** Oldest first. The last is the present one. */
  private readonly versions: Generation<Piece>[] = [{ holders: 0, replaced: [] }];

  constructor(free: (piece: Piece) => void) {
    this.free = free;
  }

  /** Keeps the present version whole until the returned function is called. */
  hold(): () => void {
    const version = this.versions[this.versions.length - 1];
    version.holders++;
    return () => {
      version.holders--;
      this.collect();
    };
  }

  advance(replaced: Piece[]): void {
    this.versions[this.versions.length - 1].replaced = replaced;
    this.versions.push({ holders: 0, replaced: [] });
    this.collect();
  }

  /** A piece may belong to every version before the one that replaced it, so they are freed strictly in order. */
  private collect(): void {
    while (this.versions.length > 1 && this.versions[0].holders === 0) {
      for (const piece of this.versions[0].replaced) this.free(piece);
      this.versions.shift();
    }
  }
}
