import fs from 'node:fs';
import { CsvError, parse } from 'csv-parse/sync';
import { messageOf } from '../../../shared/src/message-of';
import { decode } from '../text/decode';
import { QUERY_COLUMN } from './emit';
import { WarehouseError } from './error';
import { rowOf, type Outcome, type Query, type Results, type Row } from './query';

/** A row of a saved result. */
export interface LoadedRow {
  readonly query: string;
  readonly row: Row;
  /** For a message: `counts.csv:3`. */
  readonly at: string;
}

/** The saved results of `emitQueries`, as if the queries had been run. Rows of others are refused. */
export function loadResults(files: readonly string[], queries: readonly Query[]): Results {
  const found = new Map(queries.map(({ id }): [string, Row[]] => [id, []]));
  const keepsSpaces = queries.some((query) => query.keepsSpaces);
  for (const { query, row, at } of files.flatMap((file) => loadRows(file, { keepsSpaces }))) {
    const rows = found.get(query);
    if (!rows) {
      throw new WarehouseError(
        `${at}: "${query}" is not one of the queries. Give --load the flags that --emit had.`,
      );
    }
    rows.push(row);
  }
  const outcomeOf = (rows: Row[]): Outcome =>
    rows.length > 0
      ? { kind: 'rows', rows }
      : { kind: 'not_run', message: 'no row was loaded for it' };
  return {
    outcomes: new Map([...found].map(([id, rows]) => [id, outcomeOf(rows)])),
    cancelled: false,
  };
}

/** Reads CSV with any usual separator, JSON or JSON Lines. An empty CSV cell is NULL. */
export function loadRows(file: string, { keepsSpaces = false } = {}): LoadedRow[] {
  const text = textOf(file);
  const rows = /^\s*[[{]/.test(text) ? jsonRows(file, text) : csvRows(file, text, keepsSpaces);
  return rows.map(({ row: { [QUERY_COLUMN]: query, ...row }, at }) => {
    if (!query?.trim()) throw new WarehouseError(`${at}: this row has no ${QUERY_COLUMN}.`);
    return { query: query.trim(), row, at };
  });
}

type Placed = Omit<LoadedRow, 'query'>;

function textOf(file: string): string {
  let bytes: Buffer;
  try {
    bytes = fs.readFileSync(file);
  } catch (cause) {
    throw new WarehouseError(`${file} cannot be read: ${messageOf(cause)}`, { cause });
  }
  if (bytes.subarray(0, 4).equals(Buffer.from('PK\x03\x04')))
    throw new WarehouseError(`${file} is a workbook or an archive. Save the result as CSV.`);
  return decode(bytes);
}

function jsonRows(file: string, text: string): Placed[] {
  let values: unknown[];
  try {
    values = [JSON.parse(text)];
  } catch (cause) {
    try {
      values = text
        .split(/[\r\n]+/)
        .flatMap((line) => (line.trim() ? [JSON.parse(line) as unknown] : []));
    } catch {
      throw new WarehouseError(`${file} is not valid JSON: ${messageOf(cause)}`, { cause });
    }
  }
  const rows = values.flatMap(rowsWithin);
  if (rows.length === 0) throw notOurs(file);
  return rows.map((row, index) => ({ row, at: `${file}, row ${index + 1}` }));
}

/** Consoles wrap their rows in all sorts of objects. */
function rowsWithin(value: unknown): Row[] {
  if (typeof value !== 'object' || value === null) return [];
  const isRow = Object.keys(value).some((name) => name.toLowerCase() === QUERY_COLUMN);
  return isRow ? [rowOf(Object.entries(value))] : Object.values(value).flatMap(rowsWithin);
}

const DELIMITERS = [',', ';', '\t', '|'];
/** What psql and its like print under a header and after the rows. */
const DECORATION = /^(?:[-+=:\s]*|\(\d+ rows?\))$/;

function csvRows(file: string, text: string, keepsSpaces: boolean): Placed[] {
  const lines = text.split(/\r\n|\r|\n/);
  // A title may stand above the header.
  const start = lines.findIndex((line) => line.toLowerCase().includes(QUERY_COLUMN));
  const top = lines[start];
  if (top === undefined) throw notOurs(file);
  const [delimiter] = DELIMITERS.toSorted((a, b) => top.split(b).length - top.split(a).length);
  // A console's aligned table pads its cells, the header's too.
  const isAligned = /(?:^|[,;|]) | (?:[,;|]|$)/.test(top);
  const rows: Placed[] = [];
  let header: string[] = [];
  const take = (cells: string[], line: number) => {
    const at = `${file}:${start + line}`;
    const names = cells.map((cell) => cell.trim().toLowerCase());
    // Results that were pasted one under the other each bring their header.
    if (names.includes(QUERY_COLUMN)) header = names;
    else if (DECORATION.test(cells.join(''))) return;
    else if (cells.slice(header.length).some(Boolean) || header.slice(cells.length).some(Boolean))
      throw new WarehouseError(
        `${at}: this row has ${cells.length} cells, and its header ${header.length}.`,
      );
    else {
      const named = header.flatMap((name, index) =>
        name ? [[name, cells[index] === '' ? null : cells[index]] as const] : [],
      );
      rows.push({ row: rowOf(named), at });
    }
  };
  try {
    parse(lines.slice(start).join('\n'), {
      delimiter,
      trim: isAligned || !keepsSpaces,
      relax_column_count: true,
      relax_quotes: true,
      on_record(cells: string[], { lines: line }) {
        take(cells, line);
        return null;
      },
    });
  } catch (cause) {
    if (!(cause instanceof CsvError)) throw cause;
    throw new WarehouseError(
      `${file}:${start + Number(cause.lines)}: this is not valid CSV: ${cause.message}`,
      { cause },
    );
  }
  return rows;
}

function notOurs(file: string): WarehouseError {
  return new WarehouseError(
    `${file} has no column ${QUERY_COLUMN}. Save the result of the SQL that --emit prints, with its header.`,
  );
}
