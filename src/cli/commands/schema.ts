import { Argument, Command } from 'commander';
import { printJson } from '../print-json.js';

const NOTES = `
Examples:
  marchfield schema > marchfield.schema.json
  marchfield schema config
  marchfield schema paths.find result`;

export function schemaCommand(): Command {
  return new Command('schema')
    .description('print JSON Schema for every call, frames, events and the config')
    .argument('[part]', 'a method, or frame, event or config (default: all of them)')
    .addArgument(new Argument('[side]', 'of a method').choices(['params', 'result']))
    .addHelpText('after', NOTES)
    .action(async (part: string | undefined, side: 'params' | 'result' | undefined) => {
      const { partialSchema, wholeSchema } = await import('../schema/document.js');
      printJson(part === undefined ? wholeSchema() : partialSchema(part, side), true);
    });
}
