// A witness in the JSON of `check` and `diff`. A field may be added; what is here keeps its meaning.
import type { Cell, WitnessOutcome, WitnessTable } from './witness';

type Row = Readonly<Record<string, Cell>>;

/** What `--witness` adds to a finding or a change. Neither is there if no rows are sought for it. */
export interface Witnessed {
  readonly witness?: ReportWitness;
  /** Why none was found. */
  readonly noWitness?: string;
}

export interface ReportWitness {
  /** By the parent's name. */
  readonly inputs: Readonly<Record<string, readonly Row[]>>;
  /** The model's output on them. Only if the whole model was run. */
  readonly result?: readonly Row[];
  readonly explanation: string;
  readonly whole: boolean;
  /** What was run, and what stood in, if it was not the whole model. */
  readonly note?: string;
  /** The indexes of each input's offending rows. */
  readonly markedInputs: Readonly<Record<string, readonly number[]>>;
  /** Every table that was computed: a slice's rows, both orders of a tie, or before and after. */
  readonly results: readonly {
    readonly name: string;
    readonly rows: readonly Row[];
    readonly marked: readonly number[];
  }[];
  /** What the model should give, where that is known. */
  readonly expected?: readonly Row[];
  /** Where a parent's rows were got by running it: the rows that it was run on. */
  readonly upstream?: ReportWitness['inputs'];
  /** It was run as on an incremental run. The input of the model's own name is `this`. */
  readonly incremental?: true;
}

/** `present` is the index of the result that the model gives now. */
export function witnessed(outcome: WitnessOutcome | undefined, present = 0): Witnessed {
  if (outcome?.kind !== 'found')
    return outcome?.kind === 'none' ? { noWitness: outcome.reason } : {};
  const { inputs, results, explanation, whole, note, expected, upstream, incremental } =
    outcome.witness;
  const result = whole ? results.at(present) : undefined;
  const witness = {
    inputs: byName(inputs),
    ...(result && { result: rowsOf(result) }),
    explanation,
    whole,
    ...(note !== undefined && { note }),
    markedInputs: Object.fromEntries(inputs.map(({ name, marked }) => [name, marked])),
    results: results.map((table) => ({
      name: table.name,
      rows: rowsOf(table),
      marked: table.marked,
    })),
    ...(expected && { expected: rowsOf(expected) }),
    ...(upstream && { upstream: byName(upstream) }),
    ...(incremental && { incremental }),
  };
  return { witness };
}

function byName(tables: readonly WitnessTable[]): ReportWitness['inputs'] {
  return Object.fromEntries(tables.map((table) => [table.name, rowsOf(table)]));
}

export function rowsOf({ columns, rows }: Pick<WitnessTable, 'columns' | 'rows'>): Row[] {
  return rows.map((row) =>
    Object.fromEntries(columns.map((name, index) => [name, row[index] ?? null])),
  );
}
