// Resolves the blackboard keys that a mind names: `self.key`, `group.key` and `world.key`.
import { quote } from '../../../core/errors.js';
import { name as nameField } from '../../../protocol/fields.js';
import type { BoardValue } from '../../../protocol/mind-nodes.js';
import { type Blackboard, type LocalKey, readLocal, writeLocal, writeShared } from '../blackboards.js';
import type { ThinkContext } from '../nodes/node.js';
import { lookUp, MindError, type Path, parseAt } from './mind-error.js';

export interface Reference {
  /** Set for a `self` key, whose type is known at compile time. */
  readonly local?: LocalKey;
  readonly read: (context: ThinkContext) => BoardValue | undefined;
  /** Returns false if the agent has no group, or the blackboard is full. */
  readonly write: (context: ThinkContext, value: BoardValue) => boolean;
}

const SHARED_BLACKBOARDS = {
  group: ({ world, slot, group }: ThinkContext): Blackboard | undefined =>
    (group ?? world.groups.of(world, slot))?.blackboard,
  world: ({ world }: ThinkContext): Blackboard => world.minds.blackboard,
};

export function isKey(input: unknown): input is string {
  return typeof input === 'string' && input.includes('.');
}

export function referenceTo(keys: Readonly<Record<string, LocalKey>>, name: string, path: Path): Reference {
  const [scope] = name.split('.', 1);
  const key = name.slice(scope.length + 1);
  if (key !== '' && scope === 'self') return localReference(lookUp(keys, key, 'blackboard key', path));
  if (key === '' || (scope !== 'group' && scope !== 'world'))
    throw new MindError(path, `expected a key like "self.key", "group.key" or "world.key", not ${quote(name)}`);
  parseAt(nameField, key, path);
  const blackboardOf = SHARED_BLACKBOARDS[scope];
  return {
    read: (context) => blackboardOf(context)?.get(key),
    write(context, value) {
      const blackboard = blackboardOf(context);
      return blackboard !== undefined && writeShared(blackboard, key, value);
    },
  };
}

function localReference(local: LocalKey): Reference {
  return {
    local,
    read: (context) => readLocal(context, local),
    write(context, value) {
      writeLocal(context, local, value);
      return true;
    },
  };
}
