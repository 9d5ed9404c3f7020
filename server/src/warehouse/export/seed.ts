/** A table to export, apart from its rows. */
export interface Seed {
  readonly name: string;
  /** Our own words, never a user's: dbt reads a description as Jinja. */
  readonly description: string;
  readonly columns: readonly SeedColumn[];
}

export interface SeedColumn {
  readonly name: string;
  readonly type: SeedType;
  readonly description: string;
}

export type SeedType = keyof Values;
export type Cell = Values[SeedType] | undefined;

interface Values {
  text: string;
  integer: number;
  float: number;
  boolean: boolean;
  /** In ISO form, with any offset. */
  timestamp: string;
}

export interface Stamp {
  readonly commit?: string | undefined;
  readonly dirty?: boolean | undefined;
}

export interface SeedOf<Input> extends Seed {
  readonly rows: (input: Input, stamp: Stamp) => Cell[][];
}

/** A column's type, its description, and its value in a row. Undefined is NULL. */
type Field<Row> = {
  [Type in SeedType]: readonly [Type, string, (row: Row) => Values[Type] | undefined];
}[SeedType];

/** They end every seed's header, and so tell our files from anyone else's. */
export const STAMP_COLUMNS: readonly SeedColumn[] = [
  { name: 'git_commit', type: 'text', description: 'HEAD at the export. NULL without git.' },
  { name: 'git_dirty', type: 'boolean', description: 'Whether the project differed from it.' },
];

export function defineSeed<Input, Row>(
  name: string,
  description: string,
  rowsOf: (input: Input) => readonly Row[],
  fields: Readonly<Record<string, Field<Row>>>,
): SeedOf<Input> {
  const entries = Object.entries(fields);
  const own = entries.map(([column, [type, says]]) => ({ name: column, type, description: says }));
  return {
    name,
    description,
    columns: [...own, ...STAMP_COLUMNS],
    rows: (input, { commit, dirty }) =>
      rowsOf(input).map((row) => [...entries.map(([, [, , value]]) => value(row)), commit, dirty]),
  };
}

/** By code unit, so that the order is the same in every locale. */
export function sortedBy<Row>(rows: readonly Row[], key: (row: Row) => string): Row[] {
  return rows.toSorted((a, b) => Number(key(a) > key(b)) - Number(key(a) < key(b)));
}
