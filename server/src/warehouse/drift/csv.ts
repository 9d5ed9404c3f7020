import { finished, pipeline } from 'node:stream/promises';
import { CsvError, parse } from 'csv-parse';
import { quoted } from '../../facts/evidence';
import { WarehouseError } from '../error';
import { bare, CSV_OPTIONS, layoutOf, type CsvLayout } from './csv-layout';
import type { DecimalMark } from './number-text';
import { columnKey } from './profile';
import type { ReadOptions, ReadTable } from './reading';
import { TextColumn } from './text-column';

/** A quote that is never closed would otherwise take the rest of the file into memory. */
const MAX_RECORD_BYTES = 64 * 2 ** 20;
/** More rows than this under a table are no footer. */
const MAX_FOOTER_ROWS = 5;
const FOOTER = /^(?:(?:grand )?totals?:?|sum|summe|gesamt|\(\d+ rows?(?: affected)?\))$/i;

/** Profiles CSV in one pass. `start` is the beginning of `text`. */
export async function readCsv(
  file: string,
  start: string,
  text: AsyncIterable<string>,
  options: ReadOptions,
): Promise<ReadTable> {
  const layout = layoutOf(file, start, options.delimiter);
  const table = new CsvTable(file, layout, options);
  let line = layout.headerLine;
  const parser = parse({
    ...CSV_OPTIONS,
    delimiter: layout.delimiter,
    from_line: layout.headerLine + 1,
    max_record_size: MAX_RECORD_BYTES,
  });
  // An iterator would cost a promise a row, and lose the rows before a fault, and so its line.
  parser.on('data', (cells: string[]) => {
    try {
      table.take(cells.map(bare), ++line);
    } catch (error) {
      parser.destroy(error as Error);
    }
    for (const cell of cells) if (cell.includes('\n')) line += cell.split('\n').length - 1;
  });
  try {
    await pipeline(text, parser);
    await finished(parser);
  } catch (cause) {
    if (!(cause instanceof CsvError)) throw cause;
    const isOpen = ['CSV_QUOTE_NOT_CLOSED', 'CSV_MAX_RECORD_SIZE'].includes(cause.code);
    const why = isOpen ? 'a quote that opens here or below is never closed.' : cause.message;
    throw new WarehouseError(`${file}:${line + 1}: ${why}`, { cause });
  }
  return table.result();
}

class CsvTable {
  private readonly columns: readonly (TextColumn | undefined)[];
  private rows = 0;
  private blanks = 0;
  /** Rows that are a footer if nothing follows them. */
  private held: { readonly cells: readonly string[]; readonly line: number }[] = [];

  constructor(
    private readonly file: string,
    private readonly layout: CsvLayout,
    private readonly options: ReadOptions,
  ) {
    const keys = layout.names.map(columnKey);
    const twice = layout.names.find((name, at) => name && keys.indexOf(columnKey(name)) < at);
    if (twice !== undefined)
      throw this.fault(layout.headerLine, `two columns are named ${quoted(twice)}. Rename one.`);
    this.columns = layout.names.map((name) => (name ? new TextColumn(name, options) : undefined));
  }

  take(cells: readonly string[], line: number): void {
    const { names } = this.layout;
    const first = cells.find(Boolean);
    if (first === undefined) {
      this.blanks++;
      return;
    }
    if (line === this.layout.unitsLine) return;
    // Pages, and files that were joined, repeat the header.
    if (names.every((name, at) => name === cells[at])) return;
    const isApart = this.blanks > 0 || this.held.length > 0 || cells.length === 1;
    const isNote = isApart && names.length > 1 && cells.filter(Boolean).length === 1;
    const isTotal = FOOTER.test(first) && (names.length < 3 || cells.includes('') || isApart);
    if ((isNote || isTotal) && this.held.length < MAX_FOOTER_ROWS) {
      this.held.push({ cells, line });
      return;
    }
    for (const row of this.held.splice(0)) this.add(row.cells, row.line);
    // With one column, an empty line is how NULL is written.
    for (; names.length === 1 && this.blanks > 0; this.blanks--) this.add([], line);
    this.blanks = 0;
    this.add(cells, line);
  }

  result(): ReadTable {
    const columns = this.columns.filter((column) => column !== undefined);
    const numeric = columns.filter((column) => column.kind() === 'numbers');
    const marks = MARKS.filter((mark) => numeric.some(({ proofs }) => proofs[mark]));
    const usual = this.options.decimal ?? (marks.length === 1 ? marks[0] : undefined);
    const strays = columns.flatMap((column) => {
      const stray = column.strays();
      if (!stray) return [];
      const more = stray.count > 1 ? ` and ${stray.count - 1} more` : '';
      return `${this.file}:${stray.line}: ${quoted(column.name)} holds ${column.kind()}, so "${stray.text}"${more} could not be measured. If it means NULL, give it to --null.`;
    });
    const footer = this.held.map(({ line }) => `${this.file}:${line}: left out as a footer.`);
    const { unitsLine } = this.layout;
    const units = unitsLine ? [`${this.file}:${unitsLine}: left out as a row of units.`] : [];
    return {
      rows: this.rows,
      columns: columns.map((column) =>
        column.result(numeric.includes(column) ? this.markOf(column, usual) : 'point'),
      ),
      warnings: [...units, ...strays, ...footer],
    };
  }

  private add(cells: readonly string[], line: number): void {
    const { length } = this.columns;
    if (cells.length > length && cells.slice(length).some(Boolean)) {
      throw this.fault(
        line,
        `this row has ${cells.length} cells, and the header ${length}. Put quotes around a value that holds the delimiter, or give --delimiter.`,
      );
    }
    this.rows++;
    this.columns.forEach((column, at) => column?.add(cells[at] ?? '', line));
  }

  private markOf(column: TextColumn, usual: DecimalMark | undefined): DecimalMark {
    const { name, proofs, ambiguous } = column;
    const { point, comma } = proofs;
    if (point && comma) {
      if (this.options.decimal) return this.options.decimal;
      throw this.fault(
        comma.line,
        `${quoted(name)} has a decimal comma in "${comma.text}", and a decimal point in "${point.text}" on line ${point.line}. Give --decimal point or --decimal comma to measure only those.`,
      );
    }
    if (comma) return 'comma';
    if (point || !ambiguous) return 'point';
    if (usual) return usual;
    if (this.layout.delimiter === ',' && ambiguous.text.includes('.')) return 'point';
    throw this.fault(
      ambiguous.line,
      `in ${quoted(name)}, "${ambiguous.text}" may have a decimal mark or a thousands separator, and no other value tells which. Give --decimal point or --decimal comma.`,
    );
  }

  private fault(line: number, message: string): WarehouseError {
    return new WarehouseError(`${this.file}:${line}: ${message}`);
  }
}

const MARKS = ['point', 'comma'] as const;
