import type { WitnessTable } from '../../../shared/src/witness';
import { keysOf } from '../facts/keys';
import type { Candidate } from './rows/candidates';
import type { Table } from './tables';
import type { Seen } from './trial';

/** About what fits in a terminal or a side panel. */
const SHOWN_COLUMNS = 6;

/** An input's rows. `text` is what the reader is told, and names the columns that matter most. */
export function inputTable(table: Table, candidate: Candidate, text: string): WitnessTable {
  const rows = candidate.data.get(table) ?? [];
  const key = keysOf(table.facts)[0]?.columns.map(({ name }) => name) ?? [];
  const touched = table.columns.filter((each) => candidate.touched.has(each));
  const columns = table.columns.map(({ name }) => name);
  return {
    name: table.label,
    columns,
    rows: rows.map((row) => [...row]),
    marked: rows.flatMap((row, index) => (candidate.blamed.has(row) ? [index] : [])),
    shown: shownOf(columns, [...namedIn(text), ...key, ...touched.map(({ name }) => name)]),
  };
}

export function resultTable(
  name: string,
  { names, rows }: Seen,
  marked: readonly number[],
  important: readonly string[],
): WitnessTable {
  return {
    name,
    columns: [...names],
    rows: rows.map(({ cells }) => [...cells]),
    marked: [...marked],
    shown: shownOf(names, [...important.slice(0, SHOWN_COLUMNS - 1), ...names]),
  };
}

export function namedIn(text: string): string[] {
  return text.split('`').filter((_, index) => index % 2 === 1);
}

function shownOf(columns: readonly string[], wanted: readonly string[]): string[] {
  if (columns.length <= SHOWN_COLUMNS) return [...columns];
  const present = wanted.flatMap((name) =>
    columns.filter((each) => each.toLowerCase() === name.toLowerCase()),
  );
  const chosen = [...new Set(present.length > 0 ? present : columns)].slice(0, SHOWN_COLUMNS);
  return columns.filter((name) => chosen.includes(name));
}
