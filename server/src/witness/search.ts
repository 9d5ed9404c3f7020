import { messageOf } from '../../../shared/src/message-of';
import type { Candidate } from './rows/candidates';
import { isAllowed, MAX_ROWS, type Data } from './tables';

/** Sketches that meet every demand and still do no damage have a cause that more will share. */
const MAX_TRIALS = 8;
/** If DuckDB refuses this many sets of rows, it is the query that it refuses. */
const MAX_FAULTS = 3;

export interface Budget {
  readonly signal: AbortSignal | undefined;
  /** When to give up, as `performance.now()` counts. */
  readonly deadline: number;
}

export type Outcome<Found> =
  | { readonly kind: 'found'; readonly found: Found; readonly candidate: Candidate }
  | { readonly kind: 'none'; readonly trials: number; readonly fault: string | undefined };

/** Tries candidates until one is confirmed, and then takes away every row that is not needed. */
export async function search<Found>(
  candidates: Iterable<Candidate>,
  confirm: (data: Data) => Promise<Found | undefined>,
  { signal, deadline }: Budget,
  most = MAX_TRIALS,
): Promise<Outcome<Found>> {
  const faults: string[] = [];
  const attempt = async (data: Data): Promise<Found | undefined> => {
    signal?.throwIfAborted();
    try {
      const found = await confirm(data);
      signal?.throwIfAborted();
      return found;
    } catch (error) {
      signal?.throwIfAborted();
      faults.push(messageOf(error));
      return undefined;
    }
  };
  let trials = 0;
  for (const candidate of candidates) {
    let { data } = candidate;
    let found = await attempt(data);
    if (found !== undefined) {
      // Backwards, so that a row goes before the one that it refers to, and low ids stay.
      for (const row of candidate.spare.toReversed()) {
        if (performance.now() > deadline) break;
        const fewer = without(data, row);
        const still = fewer && (await attempt(fewer));
        if (fewer && still !== undefined) [data, found] = [fewer, still];
      }
      if ([...data.values()].every((each) => each.length <= MAX_ROWS))
        return { kind: 'found', found, candidate: { ...candidate, data } };
    }
    trials += 1;
    if (trials >= most || faults.length >= MAX_FAULTS || performance.now() > deadline) break;
  }
  return { kind: 'none', trials, fault: faults.length >= trials ? faults[0] : undefined };
}

function without(data: Data, row: unknown): Data | undefined {
  const fewer = new Map([...data].map(([table, rows]) => [table, rows.filter((it) => it !== row)]));
  return [...fewer.values()].some((rows) => rows.length > 0) && isAllowed(fewer)
    ? fewer
    : undefined;
}
