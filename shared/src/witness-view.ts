// How every front end lays a witness out.
import { counted } from './counted';
import type { Cell, Witness, WitnessTable } from './witness';

/** The part of a table that there is room for. */
export interface TableView {
  readonly title: string;
  readonly columns: readonly string[];
  readonly rows: readonly { readonly cells: readonly Cell[]; readonly mark: Mark | undefined }[];
  /** What was left out, such as "3 more columns". */
  readonly rest: string | undefined;
}

/** A row that is at fault, or an expected one that the result lacks. */
export type Mark = 'fault' | 'missing';

/** A wider or longer table no longer reads at a glance. */
const MAX_COLUMNS = 6;
const MAX_ROWS = 12;
const MAX_CELL_LENGTH = 40;

/** What parents were run on, the inputs, the results, then what was expected. */
export function viewsOf({ upstream = [], inputs, results, expected }: Witness): TableView[] {
  return [
    ...upstream.map((table) => viewOf(table, `upstream ${table.name}`)),
    ...inputs.map((table) => viewOf(table, `input ${table.name}`)),
    ...results.map((table) => viewOf(table, table.name)),
    ...(expected ? [viewOf(expected, 'expected', 'missing')] : []),
  ];
}

/** Text that could pass for NULL, or for nothing, is quoted. */
export function cellText(cell: Cell): string {
  if (cell === null) return 'NULL';
  if (typeof cell !== 'string') return String(cell);
  const letters = Array.from(cell);
  const text =
    letters.length > MAX_CELL_LENGTH ? `${letters.slice(0, MAX_CELL_LENGTH).join('')}…` : cell;
  return /^(null)?$|^\s|\s$/i.test(text) ? `'${text}'` : text;
}

function viewOf(
  { columns, rows, marked, shown }: WitnessTable,
  title: string,
  mark: Mark = 'fault',
): TableView {
  const matters = columns.flatMap((name, index) => (shown.includes(name) ? index : []));
  const isNarrow = columns.length <= MAX_COLUMNS || matters.length === 0;
  const kept = isNarrow ? [...columns.keys()].slice(0, MAX_COLUMNS) : matters;
  const listed = [...rows.keys()]
    .sort((a, b) => Number(marked.includes(b)) - Number(marked.includes(a)))
    .slice(0, MAX_ROWS)
    .sort((a, b) => a - b);
  const rest = Object.entries({
    row: rows.length - listed.length,
    column: columns.length - kept.length,
  }).flatMap(([noun, count]) => (count > 0 ? counted(count, `more ${noun}`) : []));
  return {
    title,
    columns: kept.map((index) => columns[index] ?? ''),
    rows: listed.map((row) => ({
      cells: kept.map((index) => rows[row]?.[index] ?? null),
      mark: marked.includes(row) ? mark : undefined,
    })),
    rest: (rows.length > 0 && rest.join(', ')) || undefined,
  };
}

/** What stands for the rows of a table that has no rows, or no column that is read. */
export function placeholderOf({ columns, rows }: TableView): string | undefined {
  if (rows.length === 0) return 'no rows';
  if (columns.length > 0) return undefined;
  return `${counted(rows.length, 'row')} of any values`;
}

/** Says why there is nothing to show. */
export function absenceText({ reason }: { readonly reason: string }): string {
  return `No witness was found. ${reason.charAt(0).toUpperCase()}${reason.slice(1).replace(/[^.]$/, '$&.')}`;
}
