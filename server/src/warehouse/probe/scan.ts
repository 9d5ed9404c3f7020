import type { Node } from '../../project/node';
import { countsSchema, type Counts } from '../../store/observations';
import { WarehouseError } from '../error';
import type { Query, Row } from '../query';
import { identifier, joined, literal, relation, sql, verbatim, type Sql } from '../sql';
import { columnsText, parseColumns, type Key, type KeyColumn } from './key';

/** A row of a scan's result. It says what it is about, so that it can be loaded at any later time. */
export interface ScanRow {
  readonly columns: readonly KeyColumn[];
  readonly definition: string;
  readonly counts: Counts;
}

/** Keeps a spreadsheet from reading a hash such as 12e345678901 as a number. */
const HASH_PREFIX = 'sql_';

/**
 * Counts several keys of a relation in one scan, and gives a row for each; none if it is empty.
 * Grouping leaves it to the engine to say which values are equal, as it does in a join. Counting a
 * concatenation would confuse (1, 23) with (12, 3), and a cast to text can lose digits.
 */
export function scanQuery(node: Node, keys: readonly Key[], definition: string): Query {
  const identity = ({ name }: KeyColumn) => name.toLowerCase();
  const all = [
    ...new Map(keys.flatMap((key) => key.columns).map((each) => [identity(each), each])).values(),
  ];
  // The user's names go no further than the innermost query, so none can clash with ours.
  const alias = (column: KeyColumn) =>
    verbatim(`c${all.map(identity).indexOf(identity(column)) + 1}`);
  const read = all.map((each) => sql`t.${identifier(each.name, each.quoted)} as ${alias(each)}`);
  const byKey = (value: (key: Key, index: number) => Sql): Sql => {
    const [only, another] = keys;
    if (only && !another) return value(only, 0);
    const arms = keys.map((key, index) => {
      const isLeftOut = (each: KeyColumn) => !key.columns.map(identity).includes(identity(each));
      const tests = all.map(
        (each) => sql`grouping(${alias(each)}) = ${literal(Number(isLeftOut(each)))}`,
      );
      return sql`\n      when ${joined(tests, ' and ')} then ${value(key, index)}`;
    });
    return sql`case${joined(arms, '')}\n    end`;
  };
  const isWhole = ({ columns }: Key) =>
    sql`case when ${joined(
      columns.map((each) => sql`${alias(each)} is null`),
      ' or ',
    )} then 0 else 1 end`;
  const sets = keys.map(({ columns }) => joined(columns.map(alias)));
  const grouping =
    keys.length === 1
      ? joined(sets)
      : sql`grouping sets (${joined(sets.map((set) => sql`(${set})`))})`;
  const labels = keys.map(
    ({ columns }, index) => sql`when ${literal(index + 1)} then ${literal(columnsText(columns))}`,
  );
  const text = sql`select
  case key_no ${joined(labels, ' ')} end as key_columns,
  ${literal(HASH_PREFIX + definition)} as sql_hash,
  sum(copies) as row_count,
  sum(copies * is_whole) as non_null_count,
  sum(is_whole) as distinct_count,
  max(copies * is_whole) as most_copies
from (
  select
    ${byKey((_, index) => literal(index + 1))} as key_no,
    ${byKey(isWhole)} as is_whole,
    count(*) as copies
  from (select ${joined(read)} from ${relation(node)} as t) as k
  group by ${grouping}
) as g
group by key_no`;
  return { id: node.id, label: node.label, sql: text };
}

const COUNT_COLUMNS = ['row_count', 'non_null_count', 'distinct_count', 'most_copies'];

/** `at` says where the row is from, for a message. */
export function readScanRow(row: Row, at: string): ScanRow {
  const refuse = (cause: string) => new WarehouseError(`${at}: ${cause}`);
  const cell = (name: string) => {
    const text = row[name]?.trim();
    if (!text) throw refuse(`${name} is missing.`);
    return text;
  };
  const columns = parseColumns(cell('key_columns'));
  if (!columns) throw refuse(`key_columns "${cell('key_columns')}" is not a list of columns.`);
  if (!/^sql_[\da-f]+$/.test(cell('sql_hash')))
    throw refuse(`sql_hash "${cell('sql_hash')}" is not one that --emit wrote.`);
  if (COUNT_COLUMNS.every((name) => /^\d+[.,]000$/.test(cell(name))))
    throw refuse(
      `"${cell('row_count')}" may be in thousands or have three decimals. Save the counts as plain numbers.`,
    );
  const [rows, nonNull, distinct, mostCopies] = COUNT_COLUMNS.map((name) => {
    const count = wholeNumber(cell(name));
    if (count === undefined)
      throw refuse(`${name} "${cell(name)}" is not an exact count. Save it as a plain number.`);
    return count;
  });
  const { data: counts } = countsSchema.safeParse({ rows, nonNull, distinct, mostCopies });
  if (!counts) throw refuse('the counts contradict each other.');
  return { columns, definition: cell('sql_hash').slice(HASH_PREFIX.length), counts };
}

/** A count has no fraction, so 1.234 can only be grouped digits. 1.2E+07 has lost some. */
function wholeNumber(text: string): number | undefined {
  const [, grouped] = /^(\d{1,3}([,.'’\s])(?:\d{2,3}\2)*\d{3})(?:(?!\2)[.,]0+)?$/.exec(text) ?? [];
  const digits = grouped ?? /^(\d+)(?:[.,]0+)?$/.exec(text)?.[1];
  return digits === undefined ? undefined : Number(digits.replace(/\D/g, ''));
}
