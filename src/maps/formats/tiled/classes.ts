// The properties that an owner has through custom classes, whose defaults Tiled keeps in its project file.
import { z } from 'zod';
import { checkDepth } from '../file-limits.js';
import { listOf } from '../json.js';
import { isRecord, type Properties } from './schema.js';

const member = z.object({ name: z.string(), value: z.unknown().optional(), propertyType: z.string().optional() });

/** An enum is listed with the classes, and has no members. */
export const projectSchema = z.object({
  propertyTypes: listOf(z.object({ name: z.string(), members: listOf(member).default([]) })).default([]),
});

export type Project = z.output<typeof projectSchema>;

/** By name. A later entry replaces an earlier one. */
export type Values = Map<string, unknown>;

export interface Resolved {
  /** The owner's properties, over the defaults of its class. */
  readonly own: Values;
  /** The members of those that are themselves of a class, at any depth. */
  readonly members: Values;
}

export class Classes {
  private readonly definitions: Map<string, Properties>;
  private readonly resolved = new Map<string, Resolved>();
  private readonly matters: (name: string) => boolean;

  /** Only the properties whose names matter are kept, so that a large class costs its objects nothing. */
  constructor({ propertyTypes }: Project, matters: (name: string) => boolean) {
    this.matters = matters;
    this.definitions = new Map(
      propertyTypes.map(({ name, members }) => [
        name,
        // A member that was never given a default has 0 or no text.
        members
          .filter(({ value }) => value !== 0 && value !== '')
          .map(({ name, value, propertyType }) => ({ name, value, propertytype: propertyType })),
      ]),
    );
  }

  resolve(className: string | undefined, properties: Properties, depth = 0): Resolved {
    checkDepth(depth);
    const defaults = this.defaultsOf(className ?? '', depth);
    const [own, members] = [new Map(defaults?.own), new Map(defaults?.members)];
    for (const { name, value, propertytype } of properties) {
      if (this.matters(name)) own.set(name, value);
      if (!isRecord(value)) continue;
      const given = Object.entries(value).map(([name, value]) => ({ name, value }));
      const inner = this.resolve(propertytype, given, depth + 1);
      for (const entry of [...inner.members, ...inner.own]) members.set(...entry);
    }
    return { own, members };
  }

  private defaultsOf(className: string, depth: number): Resolved | undefined {
    const members = this.definitions.get(className);
    if (members && !this.resolved.has(className)) this.resolved.set(className, this.resolve(undefined, members, depth));
    return this.resolved.get(className);
  }
}

/** With those of their members. */
export function namesIn(properties: readonly { name: string; value?: unknown }[]): string[] {
  return properties.flatMap(({ name, value }) => [
    name,
    ...(isRecord(value) ? namesIn(Object.entries(value).map(([name, value]) => ({ name, value }))) : []),
  ]);
}
