/** Remembers what a piece of work was last done for, so that it is done again only when that changes. */
export class Inputs {
  #last: unknown[] | undefined;

  differFrom(...inputs: unknown[]): boolean {
    const last = this.#last;
    this.#last = inputs;
    return last?.length !== inputs.length || inputs.some((input, index) => input !== last[index]);
  }
}

/** Keeps the latest result of a costly function. */
export function memoizeLatest<Given extends unknown[], Made>(
  make: (...given: Given) => Made,
): (...given: Given) => Made {
  const inputs = new Inputs();
  let made: Made;
  return (...given) => {
    if (inputs.differFrom(...given)) made = make(...given);
    return made;
  };
}
