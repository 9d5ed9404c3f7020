import type { MemoOptions } from '../project/host';
import type { Analysis } from './analysis';

/** A memoised step of whichever analysis it is given. Families are data and hold no state. */
export function perAnalysis<Value, Key = undefined>(
  compute: (analysis: Analysis, key: Key) => Value,
  options?: MemoOptions<Key, Value>,
): (analysis: Analysis, key: Key) => Value {
  const steps = new WeakMap<Analysis, (key: Key) => Value>();
  return (analysis, key) => {
    const step =
      steps.get(analysis) ?? analysis.host.memo((each: Key) => compute(analysis, each), options);
    steps.set(analysis, step);
    return step(key);
  };
}
