import { createRequire } from 'node:module';

const { name, version }: { name: string; version: string } = createRequire(import.meta.url)('marchfield/package.json');

export const RELEASE = { name, version } as const;
