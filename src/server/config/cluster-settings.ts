import { z } from 'zod';

export const FIRST_SETTINGS_VERSION = 1;

const path = z.string().min(1);
/** It stands in subjects, and in the names of streams and buckets. */
const subjectToken = z.string().regex(/^[A-Za-z0-9_-]{1,48}$/, 'expected 1 to 48 letters, digits, - and _');

/** The message never quotes what it was given, which may hold a password. */
const urls = z
  .string()
  .refine((text) => text.split(',').every((url) => /^(nats|tls):\/\/\S+$/.test(url) && URL.canParse(url)), {
    error: 'expected nats://HOST:PORT or tls://HOST:PORT, or several with commas between',
  });

const natsSettings = z.strictObject({
  nats: urls.optional(),
  /** A .creds file. A user and password, or a token, go in the URL. */
  natsCreds: path.optional(),
  natsCa: path.optional(),
  natsCert: path.optional(),
  natsKey: path.optional(),
  /** Clusters of different names can share one NATS. */
  cluster: subjectToken.default('marchfield'),
});

export const clusterSettings = natsSettings.extend({
  /** How many NATS servers keep a copy of everything. It raises the count of an existing cluster, and never lowers it. */
  natsReplicas: z.int().min(1).max(5).optional(),
  /** Raised with a change to `profiles` or `routeBudget`, it lets the node join others that still have the old ones. */
  settingsVersion: z.int().min(1).max(1e9).default(FIRST_SETTINGS_VERSION),
  /** By default the host's name. */
  nodeName: subjectToken.optional(),
  /** The agents that this node is meant to hold. It guides placement, and is no limit. */
  capacity: z.int().min(1).max(1e9).default(100_000),
  /** How long a node may be silent before its worlds are taken from it. */
  leaseSeconds: z.number().min(1).max(600).default(4),
});

export type NatsSettings = z.output<typeof natsSettings>;
export type ClusterSettings = z.output<typeof clusterSettings>;

/** A failover replays up to this much, and its players are waiting. */
export const CLUSTER_DEFAULTS = { snapshotSeconds: 10 };
