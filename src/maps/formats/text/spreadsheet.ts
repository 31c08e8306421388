// How spreadsheets write a table as text, in any locale.

/** A comma may stand in the others' numbers, so it is the last choice. */
export const DELIMITERS = ['\t', ';', '|', ','];
/** With a decimal point or a decimal comma. */
export const NUMBER = /^[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?$/i;
