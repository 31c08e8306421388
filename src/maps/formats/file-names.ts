import { extname } from 'node:path';

/** In lower case, and without the dot. */
export function extensionOf(file: string): string {
  return extname(file).slice(1).toLowerCase();
}
