import { parse } from 'csv-parse/sync';
import { WarehouseError } from '../error';
import { readNumber } from './number-text';
import { meansNull } from './text-column';
import { readMoment } from './time-text';

export interface CsvLayout {
  readonly delimiter: string;
  /** The line on which the header ends. Titles and `sep=` stand above it. */
  readonly headerLine: number;
  /** The line of a row of units under it, such as `$` above amounts. */
  readonly unitsLine: number | undefined;
  /** Empty for a column with no heading. */
  readonly names: readonly string[];
}

/** How every snapshot is parsed. Its line breaks have been made `\n`. */
export const CSV_OPTIONS = {
  record_delimiter: '\n',
  relax_column_count: true,
  relax_quotes: true,
  ltrim: true,
} as const;

/** The last is for a file of one column. */
const DELIMITERS = ['\t', ';', ',', '|', '\u001F'];
/** Enough records to tell the table from the titles above it. */
const SAMPLE_RECORDS = 60;

/** Finds the delimiter and the header in the start of a file. */
export function layoutOf(file: string, start: string, given: string | undefined): CsvLayout {
  const stated = given ?? /^"?sep=(.)/i.exec(start)?.[1];
  const readings = (stated === undefined ? DELIMITERS : [stated]).map((each) => read(start, each));
  const fit = ({ header, agreement }: Reading) => (header ? agreement : 0);
  const [best] = readings.toSorted((a, b) => fit(b) - fit(a) || b.width - a.width);
  const split = best && fit(best) > 0 ? best : undefined;
  const chosen = split ?? readings.at(-1);
  const names = chosen?.header?.cells ?? [];
  // A file with no header must not pass for one of a single column.
  if (!chosen?.header || (!split && stated === undefined && /[\t;,|]/.test(names.join('')))) {
    throw new WarehouseError(
      start.trim() === ''
        ? `${file} is empty.`
        : `${file}:1: there is no header of column names above the values. Add one, or give --delimiter.`,
    );
  }
  const { delimiter, header, unitsLine } = chosen;
  return { delimiter, headerLine: header.line, unitsLine, names };
}

/** Without padding, and without the `="007"` that keeps a spreadsheet from changing a value. */
export function bare(cell: string): string {
  const text = (cell.includes('\0') ? cell.replaceAll('\0', '') : cell).trim();
  return text.startsWith('="') && text.endsWith('"') ? text.slice(2, -1) : text;
}

interface Reading {
  readonly delimiter: string;
  readonly header: { readonly cells: string[]; readonly line: number } | undefined;
  readonly unitsLine: number | undefined;
  readonly width: number;
  /** How many records are split, and no wider than the header. */
  readonly agreement: number;
}

function read(start: string, delimiter: string): Reading {
  const records: { cells: string[]; line: number }[] = [];
  parse(start, {
    ...CSV_OPTIONS,
    delimiter,
    to: SAMPLE_RECORDS,
    // The start of a file may end inside quotes.
    skip_records_with_error: true,
    on_record(written: string[], { lines: line }) {
      const cells = written.map(bare);
      if (cells.some(Boolean) && !/^(?:sep=|# )/i.test(cells[0] ?? ''))
        records.push({ cells, line });
      return written;
    },
  });
  const filled = records.map(({ cells }) => cells.filter(Boolean).length);
  // The upper quartile, since titles and rows with NULLs fill fewer.
  const usual = filled.toSorted((a, b) => a - b)[Math.floor(filled.length * 0.75)] ?? 0;
  // A title fills few cells. The header fills as many as the rows, but for an unnamed index.
  const at = filled.findIndex((count) => count >= (usual > 2 ? usual - 1 : usual));
  const first = records[at];
  // A year may head a column.
  const isName = (cell: string) => /^(?:19|20)\d\d$/.test(cell) || !isValue(cell);
  const header = first?.cells.every(isName) ? first : undefined;
  const width = first?.cells.length ?? 0;
  const agreeing = records
    .slice(at)
    .filter(({ cells }) => cells.length > 1 && !cells.slice(width).some(Boolean));
  const [second, third] = records.slice(at + 1);
  const isUnits =
    second?.cells.some((cell) => !meansNull(cell)) &&
    second.cells.every(
      (cell, index) => !cell || (!isValue(cell) && isValue(third?.cells[index] ?? '')),
    );
  const unitsLine = isUnits ? second?.line : undefined;
  return { delimiter, header, unitsLine, width, agreement: width > 1 ? agreeing.length : 0 };
}

function isValue(cell: string): boolean {
  return (readNumber(cell) ?? readMoment(cell)) !== undefined;
}
