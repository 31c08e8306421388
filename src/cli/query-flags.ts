// The flags of the commands that ask about a map with no server. The calls' own checks judge their values.
import { type Command, Option } from 'commander';
import { queryCalls } from '../protocol/queries.js';
import { number } from './flag-values.js';
import { addMapFlags, type MapFlags } from './map-flags.js';

/** The agent that a query is for. */
export interface Body {
  radius?: number;
  class?: string;
  team?: number;
}

export interface QueryFlags {
  map: MapFlags;
  snapshot?: string;
  remap?: boolean;
  body: Body;
  snap?: number;
  /** Further params of `paths.find`. */
  search: object;
}

export function addQueryFlags(command: Command): Command {
  const { smooth, algorithm, heuristic } = queryCalls['paths.find'].params.shape;
  command
    .optionsGroup('The world:')
    .option('--snapshot <file>', 'a saved world on this map, with its obstacles; - is stdin')
    .option('--remap', 'the map has changed since the snapshot')
    .optionsGroup('The query:')
    .option('--radius <length>', 'of the body (default: 0)', number)
    .option('--class <name>', 'its movement class (default: ground)')
    .option('--team <id>', 'its team, for doors and links', number)
    .option('--snap <length>', 'how far an end may be off the ground (default: 1 cell)', number)
    .addOption(new Option('--smooth <kind>', '(default: funnel)').choices(smooth.unwrap().options))
    .addOption(new Option('--algorithm <kind>', '(default: exact)').choices(algorithm.unwrap().options))
    .option('--no-partial', 'no path at all if the goal cannot be reached')
    .option('--neighbours <count>', 'of a cell: 4 or 8', number)
    .addOption(new Option('--heuristic <name>', 'of the search').choices(heuristic.unwrap().options))
    .option('--weight <factor>', 'of the heuristic', number)
    .option('--max-expanded <count>', "caps the search's work", number)
    .option('--graph <name>', 'keep to this waypoint graph of the snapshot')
    .optionsGroup('The map:');
  return addMapFlags(command);
}

/** A command takes its own flags out first. */
export function queryFlagsOf(flags: MapFlags): QueryFlags {
  const { snapshot, remap, radius, class: className, team, snap, ...rest } = flags;
  const { smooth, algorithm, partial, neighbours, heuristic, weight, maxExpanded, graph, ...map } = rest;
  const search = { smooth, algorithm, partial, neighbours, heuristic, weight, maxExpanded, graph };
  return { map, snapshot, remap, body: { radius, class: className, team }, snap, search } as QueryFlags;
}
