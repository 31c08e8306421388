// A step of the build. Writes JSON Schema for the result of every call, from its type, if any source of that is newer.
import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { typeName } from '../src/cli/schema/json-schema.js';

const TABLE = 'src/protocol/calls.ts';
const OUTPUT = 'dist/src/cli/schema/results.json';
const SOURCE_FOLDERS = ['src/protocol', 'src/core', 'src/cli/schema', 'scripts'];

const modifiedAt = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const sources = SOURCE_FOLDERS.flatMap((folder) => readdirSync(folder).map((name) => `${folder}/${name}`));

if (sources.some((path) => modifiedAt(path) >= modifiedAt(OUTPUT))) {
  const [{ default: ts }, { TypeSchemas }] = await Promise.all([import('typescript'), import('./type-schemas.js')]);
  const { options } = ts.convertCompilerOptionsFromJson({ strict: true, module: 'nodenext', lib: ['es2023'] }, '.');
  const program = ts.createProgram([TABLE], options);
  const checker = program.getTypeChecker();
  const file = program.getSourceFile(TABLE);
  const exported = file && checker.getSymbolAtLocation(file);
  const table = exported && checker.tryGetMemberInModuleExports('CALLS', exported);
  if (table === undefined) throw new Error(`${TABLE} exports no CALLS`);

  const schemas = new TypeSchemas(checker);
  for (const call of checker.getTypeOfSymbol(table).getProperties()) {
    const result = checker.getTypeOfSymbol(call).getProperty('result');
    if (result) schemas.definitions[typeName(call.name, 'result')] = schemas.schemaOf(checker.getTypeOfSymbol(result));
  }
  writeFileSync(OUTPUT, JSON.stringify(schemas.definitions));
}
