import { csharpFiles } from './csharp.js';
import type { Files } from './files.js';
import { type ClientModel, clientModel } from './model.js';
import { nodeFiles } from './node.js';
import { pythonFiles } from './python.js';

const EMITTERS: ((model: ClientModel) => Files)[] = [nodeFiles, pythonFiles, csharpFiles];

/** Every generated file of the clients. */
export function clientFiles(): Files {
  const model = clientModel();
  return Object.assign({}, ...EMITTERS.map((emit) => emit(model)));
}
