/** Decodes a text file as editors save it: UTF-8 with or without a byte order mark, or UTF-16 in either order. */
export function decodeText(bytes: Uint8Array): string {
  const littleEndian = (bytes[0] === 0xff && bytes[1] === 0xfe) || (bytes[0] !== 0 && bytes[1] === 0);
  const bigEndian = (bytes[0] === 0xfe && bytes[1] === 0xff) || (bytes[0] === 0 && bytes[1] !== 0);
  return new TextDecoder(littleEndian ? 'utf-16le' : bigEndian ? 'utf-16be' : 'utf-8').decode(bytes);
}

/** Takes the line ends of Unix, Windows and classic Mac OS, and those of a file converted to Windows twice. */
export function splitLines(text: string): string[] {
  return text.split(/\r{0,2}\n|\r/);
}
