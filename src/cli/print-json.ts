/** Only real line breaks match, and JSON has none within a string. */
const LIST_OF_NUMBERS = /\[\n\s*(-?\d[\d.e+-]*(?:,\n\s*-?\d[\d.e+-]*){0,5})\n\s*\]/g;

/** One line for a program to read, or else indented, with each point on a line. */
export function printJson(value: unknown, indented = process.stdout.isTTY): void {
  const text = indented
    ? JSON.stringify(value, undefined, 2).replace(
        LIST_OF_NUMBERS,
        (_, items: string) => `[${items.replace(/\s+/g, ' ')}]`,
      )
    : JSON.stringify(value);
  if (!process.stdout.listeners('error').includes(endQuietly)) process.stdout.on('error', endQuietly);
  process.stdout.write(`${text}\n`);
}

/** A reader such as `head` may leave early, and that is no fault. */
function endQuietly(error: NodeJS.ErrnoException): void {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
}
