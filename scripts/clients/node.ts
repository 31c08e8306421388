// What the Node client needs of the call table at run time. Importing the table would load every schema.

import { type Files, GENERATED } from './files.js';
import type { ClientModel } from './model.js';

export function nodeFiles({ calls }: ClientModel): Files {
  const lines = calls.filter(({ changes }) => changes).map(({ method }) => `  '${method}',\n`);
  return {
    'src/client/session/changing.ts': `// ${GENERATED}

/** The calls that change something, and so take a request key. */
export const CHANGING: ReadonlySet<string> = new Set([
${lines.join('')}]);
`,
  };
}
