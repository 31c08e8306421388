// All that a server can be told.
import { z } from 'zod';
import { quote } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { engineSettings } from '../../engine/settings.js';
import { isMethod } from '../../protocol/calls.js';
import { id, name, point } from '../../protocol/fields.js';
import { hostPort } from '../address.js';
import { clusterSettings } from './cluster-settings.js';

export const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'] as const;
export const DEFAULT_LISTENERS = { http: '127.0.0.1:7480', tcp: '127.0.0.1:7481' } as const;

export const listenerSettings = z.strictObject({
  socket: z.string().min(1).optional(),
  /** Go on without the socket where the system cannot have one at that path. */
  socketOptional: z.boolean().default(false),
  tcp: hostPort.optional(),
  http: hostPort.optional(),
  stdio: z.boolean().default(false),
});

const path = z.string().min(1);
/** What an HTTP header can carry unchanged. The message never quotes what it was given. */
export const token = z.string().regex(/^[!-~]{1,1024}$/, 'a token is 1 to 1024 ASCII characters, with no space');

const origin = z
  .string()
  .refine((text) => /^[a-z][a-z\d+.-]*:\/\/[^\s/*?#@]+\/?$/i.test(text) && URL.canParse(text), {
    error: 'expected an origin such as https://example.com, with no path or wildcard',
  })
  .transform((text) => `${new URL(text).protocol}//${new URL(text).host}`);

/** Who may call. Unlike the listeners, each of these is overridden alone. */
const accessSettings = z.strictObject({
  token: token.optional(),
  tokenFile: path.optional(),
  readToken: token.optional(),
  readTokenFile: path.optional(),
  /** Lets a port off loopback open with no token, and a node use a NATS there that has no authentication. */
  allowUnauthenticated: z.boolean().optional(),
  tlsCert: path.optional(),
  tlsKey: path.optional(),
  allowedOrigins: z.array(origin).optional(),
  allowedHosts: z
    .array(z.string().regex(/^[\w-]+(\.[\w-]+)*$/, 'expected a host name, with no port or wildcard'))
    .optional(),
  connections: z.int().min(1).max(1_000_000).optional(),
});

const startupCall = z.strictObject({
  method: z.string().refine(isMethod, { error: ({ input }) => `unknown method ${quote(String(input))}` }),
  params: z.record(z.string(), z.unknown()).default({}),
});

const demoSettings = z.strictObject({
  world: name,
  /** Two points on open ground. Agents keep to what can be reached from the first. */
  bases: z.tuple([point, point]),
  /** With these, the agents form an army at each, instead of wandering. */
  camps: z.array(point).min(2).max(64).optional(),
  firstId: id.default(1000),
  /** How many agents of each profile. */
  agents: z.record(name, z.int().min(1).max(LIMITS.batchItems)),
});

export const serverConfig = engineSettings.extend({
  ...listenerSettings.shape,
  ...accessSettings.shape,
  ...clusterSettings.shape,
  logLevel: z.enum(LOG_LEVELS).default('info'),
  /** By default under the 10 s that Docker allows between SIGTERM and SIGKILL. A cluster's node may take it twice. */
  stopSeconds: z.number().min(0).max(3600).default(5),
  startup: z.array(startupCall).default([]),
  demo: demoSettings.optional(),
});

export type ListenerSettings = z.output<typeof listenerSettings>;
export type AccessSettings = z.output<typeof accessSettings>;
export type StartupCall = z.output<typeof startupCall>;
export type DemoSettings = z.output<typeof demoSettings>;
export type ServerConfig = z.output<typeof serverConfig>;
