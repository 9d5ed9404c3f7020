import { sameData } from './data';
import type { Host, MemoOptions } from './host';

/** For steps that give plain data: their readers are disturbed only by a different value. */
export const BY_VALUE = { equal: sameData };

/** No path or name holds it, so it can join two of them into one key. */
export const KEY_SEPARATOR = '\0';

/** A step with no argument. */
export function single<Value>(
  host: Host,
  compute: () => Value,
  options?: MemoOptions<undefined, Value>,
): () => Value {
  const step = host.memo<undefined, Value>(compute, options);
  return () => step(undefined);
}

/** A step with two arguments. The first should be the one with fewer values. */
export function paired<Value>(
  host: Host,
  compute: (first: string, second: string) => Value,
  options?: MemoOptions<string, Value>,
): (first: string, second: string) => Value {
  const steps = new Map<string, (second: string) => Value>();
  return (first, second) => {
    let step = steps.get(first);
    if (!step) steps.set(first, (step = host.memo((key: string) => compute(first, key), options)));
    return step(second);
  };
}

/** For steps that give lists of nodes, which keep their identity while they are the same. */
export const SAME_ITEMS = {
  equal: <Item>(before: readonly Item[], after: readonly Item[]) =>
    before.length === after.length && before.every((item, index) => item === after[index]),
};
