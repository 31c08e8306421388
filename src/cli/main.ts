#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command } from 'commander';
import { messageOf } from '../core/errors.js';
import { bakeCommand } from './bake-command.js';
import { callCommand } from './call-command.js';
import { clusterCommand } from './cluster-command.js';
import { compareCommand } from './compare-command.js';
import { inspectCommand } from './inspect-command.js';
import { pathCommand } from './path-command.js';
import { renderCommand } from './render-command.js';
import { replayCommand } from './replay-command.js';
import { schemaCommand } from './schema-command.js';
import { serveCommand } from './serve-command.js';

const { version, description } = createRequire(import.meta.url)('marchfield/package.json');

const program = new Command('marchfield').description(description).version(version);

program.addCommand(serveCommand());
program.addCommand(bakeCommand());
program.addCommand(clusterCommand());
program.addCommand(compareCommand());
program.addCommand(replayCommand());
program.addCommand(inspectCommand());
program.addCommand(renderCommand());
program.addCommand(pathCommand());
program.addCommand(callCommand());
program.addCommand(schemaCommand());

try {
  await program.parseAsync();
} catch (error) {
  program.error(`error: ${messageOf(error)}`);
}
