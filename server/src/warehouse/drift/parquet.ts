import { parquetRead, parquetSchema, type SchemaElement } from 'hyparquet';
import { messageOf } from '../../../../shared/src/message-of';
import { WarehouseError } from '../error';
import { openParquet } from '../parquet-file';
import type { ColumnProfile } from './profile';
import type { ReadOptions, ReadTable } from './reading';
import { MemberTally, NumberTally, TimeTally } from './tallies';
import { TextColumn } from './text-column';
import { momentAt } from './time-text';

/** A 32-bit float holds no more digits than this. */
const FLOAT_DIGITS = 7;
const TICKS_A_MILLISECOND = { MILLIS: 1, MICROS: 1e3, NANOS: 1e6 };

/** Profiles a Parquet file, holding one column of one row group at a time. */
export async function readParquet(path: string, options: ReadOptions): Promise<ReadTable> {
  try {
    const opened = await openParquet(path);
    const { metadata } = opened;
    const columns: ColumnProfile[] = [];
    for (const { element } of parquetSchema(metadata).children) {
      const column = new TypedColumn(element, options);
      let rowStart = 0;
      for (const group of metadata.row_groups) {
        const rowEnd = rowStart + Number(group.num_rows);
        await parquetRead({
          ...{ ...opened, rowStart, rowEnd },
          columns: [element.name],
          onComplete(rows: unknown[][]) {
            for (const [value] of rows) column.add(value);
          },
        });
        rowStart = rowEnd;
      }
      columns.push(column.result());
    }
    return { rows: Number(metadata.num_rows), columns, warnings: [] };
  } catch (cause) {
    if (cause instanceof WarehouseError) throw cause;
    throw new WarehouseError(`${path} cannot be read as Parquet: ${messageOf(cause)}`, { cause });
  }
}

class TypedColumn {
  private nulls = 0;
  private readonly numbers = new NumberTally();
  private readonly times = new TimeTally();
  private readonly members = new MemberTally();
  /** Raw tables often keep numbers and times as text, and the CSV of one must profile alike. */
  private readonly text: TextColumn;
  /** Set for a time of day, which comes as a number. */
  private readonly ticks: number | undefined;

  constructor(
    private readonly element: SchemaElement,
    private readonly options: ReadOptions,
  ) {
    this.text = new TextColumn(element.name, options);
    const { logical_type: logical, converted_type: converted } = element;
    if (logical?.type === 'TIME') this.ticks = TICKS_A_MILLISECOND[logical.unit];
    else if (converted === 'TIME_MILLIS') this.ticks = TICKS_A_MILLISECOND.MILLIS;
    else if (converted === 'TIME_MICROS') this.ticks = TICKS_A_MILLISECOND.MICROS;
  }

  add(value: unknown): void {
    if (value === null || value === undefined) this.nulls++;
    else if (typeof value === 'string' || typeof value === 'boolean')
      this.text.add(String(value).trim(), 0);
    else if (value instanceof Date) this.addTime(value.getTime());
    else if (typeof value === 'number' || typeof value === 'bigint') this.addNumber(Number(value));
  }

  result(): ColumnProfile {
    const { nulls, numbers, times, text } = this;
    const { name } = this.element;
    if (times.count > 0) return { name, nulls, times: times.result() };
    if (numbers.count > 0)
      return { name, nulls, numbers: numbers.result(false), members: this.members.result(String) };
    const { point, comma } = text.proofs;
    const read = text.result(comma && !point ? 'comma' : (this.options.decimal ?? 'point'));
    return { ...read, nulls: nulls + read.nulls };
  }

  /** Infinity, as in the end of a current row, is no time of day. */
  private addTime(milliseconds: number): void {
    if (Number.isFinite(milliseconds)) this.times.add(momentAt(milliseconds));
  }

  private addNumber(stored: number): void {
    if (!Number.isFinite(stored)) this.nulls++;
    else if (this.ticks) this.addTime(stored / this.ticks);
    else {
      const value = this.element.type === 'FLOAT' ? +stored.toPrecision(FLOAT_DIGITS) : stored;
      this.numbers.add(value);
      this.members.add(String(value));
    }
  }
}
