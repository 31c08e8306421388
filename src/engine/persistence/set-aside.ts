import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { SetAside } from '../../protocol/worlds.js';
import { OWNER_ONLY } from './disk.js';

const REASON_SUFFIX = '.reason';

/** Where a start puts what it cannot read, each with its reason in a file beside it. Only an operator removes anything. */
export class SetAsideFolder {
  readonly list: SetAside[] = [];
  private readonly path: string;

  constructor(dataFolder: string) {
    this.path = join(dataFolder, 'set-aside');
    for (const name of existsSync(this.path) ? readdirSync(this.path) : []) {
      const reason = join(this.path, name + REASON_SUFFIX);
      if (existsSync(reason)) this.list.push({ name, reason: readFileSync(reason, 'utf8') });
    }
  }

  move(path: string, reason: string, name = basename(path)): void {
    renameSync(path, this.add(name, reason));
  }

  copy(path: string, reason: string, name: string): void {
    copyFileSync(path, this.add(name, reason));
  }

  /** Returns a path that nothing has yet. */
  private add(wanted: string, reason: string): string {
    mkdirSync(this.path, { recursive: true, mode: OWNER_ONLY.folder });
    let name = wanted;
    for (let count = 2; existsSync(join(this.path, name)); count++) name = `${wanted}.${count}`;
    writeFileSync(join(this.path, name + REASON_SUFFIX), reason, { mode: OWNER_ONLY.file });
    this.list.push({ name, reason });
    return join(this.path, name);
  }
}
