/**
 * A column that the server has read from a call's plain `queries`, without making an object of each. The call is still
 * answered, and refused, in the plain form.
 */
export class PlainColumn extends Uint8Array<ArrayBuffer> {
  /** The numbers in each item. */
  itemSize = 1;
}

/** Whether the caller itself gave these columns, and so is to get columns back. */
export function arePacked(columns: object | undefined): boolean {
  return columns !== undefined && !Object.values(columns).some((column) => column instanceof PlainColumn);
}
