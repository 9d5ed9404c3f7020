import { nearestNames } from '../../text/nearest';

/** The share of letter pairs below which two names have nothing to do with each other. */
const MIN_LIKENESS = 0.4;

/** The nearest name, if it is near enough to be what was meant. A fix to any other would mislead. */
export function likelyName(wrong: string, known: readonly string[]): string | undefined {
  const sought = letterPairs(wrong);
  return nearestNames(wrong, known).find((name) => {
    const pairs = letterPairs(name);
    const shared = [...pairs].filter((pair) => sought.has(pair)).length;
    const isPart = name.toLowerCase().split('_').includes(wrong.toLowerCase());
    return isPart || 2 * shared >= MIN_LIKENESS * (pairs.size + sought.size);
  });
}

function letterPairs(name: string): Set<string> {
  const padded = ` ${name.toLowerCase()} `;
  return new Set(Array.from({ length: padded.length - 1 }, (_, at) => padded.slice(at, at + 2)));
}
