/** Texts by their path in the repository. */
export type Files = Record<string, string>;

/** For a comment at the top of each. */
export const GENERATED = '`npm run reference` writes this file from the table of calls. Do not edit it.';
