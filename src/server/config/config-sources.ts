// Where settings come from, and which source wins.

import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import { quoteAll } from '../../core/errors.js';
import { describeIssue } from '../../protocol/check.js';
import { PLAIN_MESSAGES } from '../../protocol/fields.js';
import { readTokens, TOKEN_KEYS } from '../auth/token-files.js';
import { CLUSTER_DEFAULTS } from './cluster-settings.js';
import { DEFAULT_LISTENERS, listenerSettings, type ServerConfig, serverConfig } from './config.js';
import { readConfigFile } from './config-file.js';
import { StartError } from './start-error.js';

/** The keys that a flag or an environment variable can set. */
const OVERRIDABLE = [
  'socket',
  'tcp',
  'http',
  'stdio',
  'workers',
  'maps',
  'data',
  'sync',
  'record',
  'logLevel',
  'token',
  'tokenFile',
  'readToken',
  'readTokenFile',
  'allowUnauthenticated',
  'tlsCert',
  'tlsKey',
  'allowedOrigins',
  'allowedHosts',
  'connections',
  'nats',
  'natsCreds',
  'natsCa',
  'natsCert',
  'natsKey',
  'natsReplicas',
  'cluster',
  'nodeName',
  'capacity',
  'leaseSeconds',
  'settingsVersion',
] as const;

/** The keys of the file whose values are relative to it. */
const PATH_KEYS = [
  'socket',
  'maps',
  'minds',
  'data',
  'record',
  'tokenFile',
  'readTokenFile',
  'tlsCert',
  'tlsKey',
  'natsCreds',
  'natsCa',
  'natsCert',
  'natsKey',
];
const NUMBER_KEYS = ['workers', 'connections', 'natsReplicas', 'capacity', 'leaseSeconds', 'settingsVersion'];

type Switch = 'stdio' | 'allowUnauthenticated';
export type Flags = Partial<
  Record<Exclude<(typeof OVERRIDABLE)[number], Switch> | 'config', string> &
    Record<Switch, boolean> & { settings: object }
>;
type Environment = Record<string, string | undefined>;
/** The settings that one source gives, checked but still as it wrote them. */
type Layer = Record<string, unknown>;

/** Flags and a game's `settings` win over the environment, and that over the file. Throws a `StartError` that names the source at fault. */
export function loadConfig(flags: Flags, environment: Environment): ServerConfig {
  const { config: ownFile, ...settings } = (flags.settings ?? {}) as Layer;
  const file = (ownFile as string | undefined) ?? flags.config ?? environment.MARCHFIELD_CONFIG;
  const layers = [
    // A game's own server shares its stderr.
    flags.settings ? { logLevel: 'warn' } : {},
    file ? fileLayer(file) : {},
    overrideLayer((key) => [variableName(key), environment[variableName(key)] || undefined]),
    overrideLayer((key) => [`--${separateWords(key, '-')}`, flags[key]]),
    checkedLayer(settings, 'options'),
  ];
  const merged = layers.reduce(overlay);
  const defaults = {
    ...(!namesListener(merged) && DEFAULT_LISTENERS),
    ...(merged.nats !== undefined && CLUSTER_DEFAULTS),
  };
  const config = serverConfig.parse({ ...defaults, ...merged });
  const standaloneKey = (['data', 'demo'] as const).find((key) => config[key] !== undefined);
  if (config.nats !== undefined && standaloneKey)
    throw new StartError(`${standaloneKey} cannot be set with nats: a cluster keeps its worlds in NATS`);
  return { ...config, ...readTokens(config) };
}

function namesListener(layer: Layer): boolean {
  return Boolean(layer.socket || layer.tcp || layer.http || layer.stdio);
}

/** Listeners come as a set: a source that names one leaves none of those beneath it. So do a token and its file. */
function overlay(lower: Layer, upper: Layer): Layer {
  const replaced: string[] = TOKEN_KEYS.filter((keys) => keys.some((key) => key in upper)).flat();
  if (namesListener(upper)) replaced.push(...Object.keys(listenerSettings.shape));
  const kept = Object.entries(lower).filter(([key]) => !replaced.includes(key));
  return { ...Object.fromEntries(kept), ...upper };
}

function checkedLayer(content: unknown, source: string): Layer {
  const issue = firstIssue(serverConfig, content);
  if (issue === undefined) return content as Layer;
  const hint = issue.code === 'unrecognized_keys' ? `; ${issue.message}` : '';
  throw new StartError(`${source}: ${describeIssue(issue, 'top level')}${hint}`);
}

function fileLayer(name: string): Layer {
  const { path, content } = readConfigFile(name);
  const layer = checkedLayer(content, path);
  for (const key of PATH_KEYS) {
    if (typeof layer[key] === 'string') layer[key] = resolve(dirname(path), layer[key]);
  }
  return layer;
}

function overrideLayer(lookUp: (key: (typeof OVERRIDABLE)[number]) => [source: string, given: unknown]): Layer {
  const layer: Layer = {};
  for (const key of OVERRIDABLE) {
    const [source, given] = lookUp(key);
    if (given === undefined) continue;
    layer[key] = typeof given === 'string' ? fromText(key, given) : given;
    const issue = firstIssue(serverConfig.shape[key], layer[key]);
    if (issue !== undefined) throw new StartError(describeIssue({ ...issue, path: [] }, source));
  }
  return layer;
}

/** Text that does not read as its key's type is left for the schema to refuse. */
function fromText(key: string, text: string): unknown {
  if (NUMBER_KEYS.includes(key) && /^-?[\d.]+$/.test(text)) return Number(text);
  if ((key === 'stdio' || key === 'allowUnauthenticated') && /^(1|true|0|false)$/.test(text))
    return text === '1' || text === 'true';
  if (key === 'allowedOrigins' || key === 'allowedHosts') return text.split(',').map((item) => item.trim());
  return text;
}

/** An unknown key comes first, since a misspelt one also makes the right one seem to be missing. */
function firstIssue(schema: z.ZodType, value: unknown): z.core.$ZodIssue | undefined {
  const issues = schema.safeParse(value, { error: listValidKeys }).error?.issues ?? [];
  return issues.find((issue) => issue.code === 'unrecognized_keys') ?? issues[0];
}

function listValidKeys(issue: z.core.$ZodRawIssue): string | undefined {
  const { code, inst } = issue;
  if (code !== 'unrecognized_keys' || !(inst instanceof z.ZodObject)) return PLAIN_MESSAGES.error(issue);
  return `the valid keys are ${quoteAll(Object.keys(inst.shape))}`;
}

function variableName(key: string): string {
  return `MARCHFIELD_${separateWords(key, '_').toUpperCase()}`;
}

function separateWords(key: string, separator: string): string {
  return key.replace(/[A-Z]/g, (capital) => separator + capital.toLowerCase());
}
