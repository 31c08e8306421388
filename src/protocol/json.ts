// Results as JSON, which has neither bins nor 64-bit integers.

export function jsonOf(value: unknown): string {
  return JSON.stringify(toJsonValue(value ?? null));
}

/** A replacer would come too late: by then a Buffer has turned itself into an array of numbers. */
export function toJsonValue(value: unknown): unknown {
  if (typeof value === 'bigint') return Number(value);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(toJsonValue);
  if (value instanceof Uint8Array) return Buffer.from(value.buffer, value.byteOffset, value.length).toString('base64');
  const copy: Record<string, unknown> = { ...value };
  for (const key in copy) copy[key] = toJsonValue(copy[key]);
  return copy;
}
