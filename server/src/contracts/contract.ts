import type { Origin } from '../facts/evidence';
import type { Summary } from '../facts/facts';
import { keysOfSummary } from '../facts/keys';

/** What a model promises its consumers, apart from how its SQL is spelled. */
export interface Contract {
  /** The SQL's own keys: a test that still names the old grain must not hide that it moved. */
  readonly keys: readonly ContractKey[];
  /** A hole may hide a key, so one that is missing here may still hold. */
  readonly obscured: boolean;
}

export interface ContractKey {
  readonly columns: readonly string[];
  readonly ignoresNulls: boolean;
  readonly origin: Origin;
}

/** `summary` is that of the model's SQL, without its own tests. */
export function contractOf(summary: Summary, holed: boolean): Contract {
  const keys = keysOfSummary(summary).map(({ columns, ignoresNulls, proof }) => ({
    columns: columns.map((column) => column.name),
    ignoresNulls,
    origin: proof.origin,
  }));
  return { keys, obscured: holed && summary.obscured };
}
