import type { Origin } from '../facts/evidence';
import type { Summary } from '../facts/facts';
import { keysOfSummary } from '../facts/keys';

/** A model's keys without its own tests. They are searched for only when someone asks. */
export class SqlGrain {
  constructor(private readonly own: Summary) {}

  get keys(): readonly SqlKey[] {
    return keysOfSummary(this.own).map(({ columns, ignoresNulls, proof }) => ({
      columns: columns.map((column) => column.name),
      ignoresNulls,
      origin: proof.origin,
    }));
  }
}

export interface SqlKey {
  readonly columns: readonly string[];
  readonly ignoresNulls: boolean;
  readonly origin: Origin;
}
