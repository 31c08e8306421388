// A user's name as one token of a subject or a key, where a dot, a space or a star would have a meaning.

export function tokenOf(name: string): string {
  return name.replace(/[^A-Za-z0-9_-]/gu, (other) =>
    Buffer.from(other).toString('hex').toUpperCase().replace(/../g, '=$&'),
  );
}

export function nameOf(token: string): string {
  return token.replace(/(=[0-9A-F]{2})+/g, (bytes) => Buffer.from(bytes.replaceAll('=', ''), 'hex').toString());
}
