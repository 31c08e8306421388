/** MessagePack's first bytes. A FIX form holds its size or value in its low bits, and each wider form has the next byte. */
export const TAGS = {
  FIXMAP: 0x80,
  FIXARRAY: 0x90,
  FIXSTR: 0xa0,
  NIL: 0xc0,
  NEVER_USED: 0xc1,
  FALSE: 0xc2,
  TRUE: 0xc3,
  BIN_8: 0xc4,
  BIN_32: 0xc6,
  FLOAT_32: 0xca,
  FLOAT_64: 0xcb,
  UINT_8: 0xcc,
  UINT_16: 0xcd,
  UINT_32: 0xce,
  UINT_64: 0xcf,
  INT_8: 0xd0,
  INT_16: 0xd1,
  INT_32: 0xd2,
  STR_8: 0xd9,
  ARRAY_16: 0xdc,
  ARRAY_32: 0xdd,
  MAP_16: 0xde,
  NEGATIVE_FIXINT: 0xe0,
} as const;

/** The most items or pairs that a FIXARRAY or a FIXMAP holds. */
export const MAX_FIX_COUNT = 15;
