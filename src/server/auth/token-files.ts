import { readFileSync } from 'node:fs';
import { type AccessSettings, token } from '../config/config.js';
import { StartError, systemReason } from '../config/start-error.js';

/** Each token's key, and that of the file which may hold it instead. */
export const TOKEN_KEYS = [
  ['token', 'tokenFile'],
  ['readToken', 'readTokenFile'],
] as const;

/** The tokens, wherever they were given. No error names a file, in case a token was put in place of its path. */
export function readTokens(settings: AccessSettings): Pick<AccessSettings, 'token' | 'readToken'> {
  const [full, readOnly] = TOKEN_KEYS.map(([key, fileKey]) => {
    const path = settings[fileKey];
    if (path === undefined) return settings[key];
    if (settings[key] !== undefined) throw new StartError(`give ${key} or ${fileKey}, not both`);
    const { data, error } = token.safeParse(readLine(path, fileKey));
    if (error) throw new StartError(`${fileKey}: ${error.issues[0].message}`);
    return data;
  });
  if (full !== undefined && full === readOnly) throw new StartError('the read-only token must differ from the token');
  return { token: full, readToken: readOnly };
}

function readLine(path: string, key: string): string {
  try {
    return readFileSync(path, 'utf8').trim();
  } catch (error) {
    const { errno } = error as NodeJS.ErrnoException;
    throw new StartError(`${key}: cannot read the file${errno === undefined ? '' : `: ${systemReason(error)}`}`);
  }
}
