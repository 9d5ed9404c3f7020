import { z } from 'zod';
import type { Breach, Outcome, Undecided } from '../check';

/** What was counted. With a `doubt`, up to `hidden` more may exist; by default, any number. */
export interface Count {
  readonly count: number;
  readonly doubt?: Undecided | undefined;
  readonly hidden?: number;
}

export function* atLeast(least: number, tally: Count, breach: () => Breach): Generator<Outcome> {
  if (tally.count >= least) return;
  yield tally.doubt && highest(tally) >= least ? tally.doubt : breach();
}

export function* atMost(most: number, tally: Count, breach: () => Breach): Generator<Outcome> {
  if (tally.count > most) yield breach();
  else if (tally.doubt && highest(tally) > most) yield tally.doubt;
}

/** A parameter that counts from 1. */
export function limit(byDefault: number) {
  return z.int().positive().default(byDefault);
}

function highest({ count, hidden = Infinity }: Count): number {
  return count + hidden;
}
