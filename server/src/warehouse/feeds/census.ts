import type { Dialect } from '../../sql/dialects';
import { WarehouseError } from '../error';
import type { Query, Row } from '../query';
import { joined, literal, sql, type Sql } from '../sql';
import {
  ERAS,
  FAR_FUTURE,
  LAST_DAY,
  MAX_DIGITS,
  NUMBERS,
  OLD_EPOCHS,
  UNIX_EPOCH,
  WEAK_WORDS,
  WORDS,
  type Census,
  type Count,
} from './placeholders';
import { cellsOf, type Feed } from './tables';

/**
 * Counts each column's cells by class. It reads every value as text, so it needs no types, and a
 * class is named by our own constants, so no value comes back. Engines agree on no regular
 * expression, so `shape` is the value with a 0 for each digit.
 */
export function censusQuery(feed: Feed, dialect: Dialect): Query {
  const list = (values: readonly string[]) => joined(values.map(literal));
  const day = sql`substr(v, 1, 10)`;
  const named = (of: Sql, kind: string, values: readonly string[]) =>
    values.map((value) => sql`when ${of} = ${literal(value)} then ${literal(`${kind}:${value}`)}`);
  const eras = Object.entries(ERAS).map(
    ([era, end]) => sql`when substr(v, 1, 4) < ${literal(end)} then ${literal(`era:${era}`)}`,
  );
  const dates = named(day, 'date', [...UNIX_EPOCH, ...OLD_EPOCHS, LAST_DAY]);
  const numbers = NUMBERS.map(
    (value) => sql`when ${literal(value)} then ${literal(`number:${value}`)}`,
  );
  const bands = ['-', ''].flatMap((sign) =>
    Array.from({ length: MAX_DIGITS }, (_, at) => MAX_DIGITS - at).map(
      (digits) =>
        sql`when shape like ${literal(`${sign}${'0'.repeat(digits)}%`)} then ${literal(`digits:${sign || '+'}${digits}`)}`,
    ),
  );
  const words = [...WORDS, ...WEAK_WORDS];
  const labels = feed.columns.map(
    ({ name }, at) => sql`when ${literal(at + 1)} then ${literal(LABEL + name)}`,
  );
  const text = sql`select case column_no ${joined(labels, ' ')} end as column_name, cell_class,
  count(*) as row_count, count(distinct measured) as distinct_count
from (
  select column_no,
    case when shape like '0000-00-00%' then ${day} when shape like '-0%' then v end as measured,
    case
      when v is null then 'absent'
      when v in (${list(words)}) then case ${joined(named(sql`v`, 'word', words), ' ')} end
      when shape like '0000-00-00%' then case ${joined([...dates, ...eras], ' ')} else ${literal(`date:${FAR_FUTURE}`)} end
      when whole in (${list(NUMBERS)}) then case whole ${joined(numbers, ' ')} end
      ${joined(bands, ' ')}
      else 'text'
    end as cell_class
  from (
    select column_no, v, translate(v, '123456789', '000000000') as shape,
      case when v like '%.0%' and v not like '%0%.%' and replace(v, '0', '') like '%.'
        then replace(replace(v, '0', ''), '.', '') else v end as whole
    from (select column_no, lower(trim(v)) as v from (
      ${cellsOf(feed, dialect)}
    ) as a) as b
  ) as c
) as d
group by column_no, cell_class`;
  return { id: feed.node.id, label: feed.node.label, sql: text };
}

/** Keeps a spreadsheet from reading a column's name as a number or a formula. */
const LABEL = 'column:';

/** By column name. A saved result may lack rows, and then its columns' totals differ. */
export function readCensus({ node }: Feed, rows: readonly Row[]): Map<string, Census> {
  const refuse = (cause: string) =>
    new WarehouseError(
      `the counts of ${node.label} ${cause}. Save the whole result, with plain numbers.`,
    );
  const whole = (row: Row, name: string) => {
    const digits = /^(\d+)(?:\.0{1,2})?$/.exec(row[name]?.trim() ?? '')?.[1];
    if (digits === undefined) throw refuse(`have a ${name} that is not a whole number`);
    return Number(digits);
  };
  const columns = new Map<string, Map<string, Count>>();
  for (const row of rows) {
    const { column_name: label, cell_class: name } = row;
    if (!label?.startsWith(LABEL) || !name) throw refuse('lack column_name or cell_class');
    const census = columns.get(label.slice(LABEL.length)) ?? new Map<string, Count>();
    census.set(name, { rows: whole(row, 'row_count'), distinct: whole(row, 'distinct_count') });
    columns.set(label.slice(LABEL.length), census);
  }
  if (new Set([...columns.values()].map(rowsIn)).size > 1) throw refuse('do not add up');
  return columns;
}

export function rowsIn(census: Census): number {
  return [...census.values()].reduce((sum, { rows }) => sum + rows, 0);
}
