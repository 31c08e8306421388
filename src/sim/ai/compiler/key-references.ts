// The names of blackboard keys in a mind: `self.key`, `group.key` and `world.key`.
import { quote } from '../../../core/errors.js';
import { name as nameField } from '../../../protocol/fields.js';
import type { BoardValue } from '../../../protocol/mind-nodes.js';
import { type Blackboard, type OwnKey, readOwn, writeOwn, writeShared } from '../blackboards.js';
import type { ThinkContext } from '../nodes/node.js';
import { lookUp, MindError, type Path, parseAt } from './mind-error.js';

export interface Reference {
  /** Set for a key in the thinker's row, whose type is known beforehand. */
  readonly own?: OwnKey;
  readonly read: (thinker: ThinkContext) => BoardValue | undefined;
  /** Returns false if there is no group, or no room. */
  readonly write: (thinker: ThinkContext, value: BoardValue) => boolean;
}

const BOARDS = {
  group: ({ world, slot, group }: ThinkContext): Blackboard | undefined =>
    (group ?? world.groups.of(world, slot))?.blackboard,
  world: ({ world }: ThinkContext): Blackboard => world.minds.blackboard,
};

export function isKey(given: unknown): given is string {
  return typeof given === 'string' && given.includes('.');
}

export function referenceTo(keys: Readonly<Record<string, OwnKey>>, name: string, path: Path): Reference {
  const [scope] = name.split('.', 1);
  const key = name.slice(scope.length + 1);
  if (key !== '' && scope === 'self') return ownReference(lookUp(keys, key, 'blackboard key', path));
  if (key === '' || (scope !== 'group' && scope !== 'world'))
    throw new MindError(path, `expected a key like "self.key", "group.key" or "world.key", not ${quote(name)}`);
  parseAt(nameField, key, path);
  const boardOf = BOARDS[scope];
  return {
    read: (thinker) => boardOf(thinker)?.get(key),
    write(thinker, value) {
      const board = boardOf(thinker);
      return board !== undefined && writeShared(board, key, value);
    },
  };
}

function ownReference(own: OwnKey): Reference {
  return {
    own,
    read: (thinker) => readOwn(thinker, own),
    write(thinker, value) {
      writeOwn(thinker, own, value);
      return true;
    },
  };
}
