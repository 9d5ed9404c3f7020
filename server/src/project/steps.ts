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

/** A step with two arguments. */
export function paired<Value>(
  host: Host,
  compute: (first: string, second: string) => Value,
  options?: MemoOptions<string, Value>,
): (first: string, second: string) => Value {
  const step = host.memo((key: string) => {
    const cut = key.indexOf(KEY_SEPARATOR);
    return compute(key.slice(0, cut), key.slice(cut + 1));
  }, options);
  return (first, second) => step(first + KEY_SEPARATOR + second);
}
