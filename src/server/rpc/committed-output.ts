import { Writable } from 'node:stream';
import { writePieces } from '../../protocol/message-writer.js';

type Done = (error?: Error | null) => void;

/** Lets no reply or frame out before the journal holds all that it tells of. */
export class CommittedOutput extends Writable {
  readonly #output: Writable;
  readonly #commit: () => Promise<void> | undefined;

  constructor(output: Writable, commit: () => Promise<void> | undefined) {
    // A socket goes on reading after its own half has ended.
    super({ autoDestroy: false });
    this.#output = output;
    this.#commit = commit;
    output.on('error', (error) => this.destroy(error));
    output.on('close', () => this.destroy());
  }

  override _writev(chunks: { chunk: Buffer }[], done: Done): void {
    const pieces = chunks.map(({ chunk }) => chunk);
    const pass = (): void => writePieces(this.#output, pieces, done);
    const pending = this.#commit();
    if (pending) pending.then(pass, done);
    else pass();
  }

  override _final(done: Done): void {
    this.#output.end(done);
  }

  override _destroy(error: Error | null, done: Done): void {
    this.#output.destroy();
    done(error);
  }
}
