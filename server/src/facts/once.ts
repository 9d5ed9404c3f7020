/** Remembers each result other than undefined, for as long as the function itself is kept. */
export function once<Key, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  let results: Map<Key, Result> | undefined;
  return (key) => {
    let result = (results ??= new Map<Key, Result>()).get(key);
    if (result === undefined) results.set(key, (result = compute(key)));
    return result;
  };
}
