/**
 * Works something out once for each object, and keeps it in a private field of that object. With a
 * WeakMap, a result that refers to its key outlives every quick collection, and the plan with it.
 */
export function attached<Key extends object, Result, Rest extends unknown[] = []>(
  compute: (key: Key, ...rest: Rest) => Result,
): (key: Key, ...rest: Rest) => Result {
  class Holder extends Adopter {
    readonly #result: Result;

    constructor(key: Key, result: Result) {
      super(key);
      this.#result = result;
    }

    static readonly resultFor = (key: Key, ...rest: Rest): Result =>
      (#result in key ? key : new Holder(key, compute(key, ...rest))).#result;
  }
  return Holder.resultFor;
}

/** A subclass puts its fields on whatever object this constructor returns. */
// eslint-disable-next-line @typescript-eslint/no-extraneous-class
class Adopter {
  constructor(object: object) {
    return object;
  }
}
