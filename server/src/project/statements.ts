import { concatenatedColumns } from './concatenation';
import { asFlag, asList, asText, isList } from './data';
import type { Assertion, AssertionSource, Data, DataMap, NodeId } from './node';
import { referenceIn } from './references';
import type { Reference } from './rendering';

/** An assertion without its source. */
export type Statement = Assertion extends infer Each
  ? Each extends Assertion
    ? Omit<Each, keyof AssertionSource>
    : never
  : never;

export interface TestCall {
  /** The column under test, unless it is an expression. */
  readonly column: string | undefined;
  /** Rendered. One that could not be rendered is absent. */
  readonly arguments: DataMap;
  readonly resolve: (reference: Reference) => NodeId | undefined;
}

type Reading = (call: TestCall) => Statement[];

const unique: Reading = ({ column, arguments: given }) => {
  const columns =
    column === undefined ? concatenatedColumns(asText(given.column_name) ?? '') : [column];
  return columns ? [{ kind: 'unique', columns, ignoresNulls: true }] : [];
};

const notNull: Reading = ({ column }) =>
  column === undefined ? [] : [{ kind: 'not_null', column }];

const relationship: Reading = ({ column, arguments: given, resolve }) => {
  const [reference, field] = [referenceIn(given.to), columnName(given.field)];
  if (column === undefined || field === undefined) return [];
  return [{ kind: 'relationship', column, to: reference && resolve(reference), field }];
};

const combination =
  (list: string, quote: string, ignoresNulls: boolean): Reading =>
  ({ arguments: given }) => {
    const columns = columnNames(given[list], asFlag(given[quote]));
    return columns ? [{ kind: 'unique', columns, ignoresNulls }] : [];
  };

const valueSet =
  (list: string, quote: string): Reading =>
  ({ column, arguments: given }) => {
    const written = given[list];
    if (column === undefined || !isList(written) || written.length === 0) return [];
    const values = written.map(asFlag(given[quote]) === false ? unquotedValue : quotedValue);
    if (!values.every((value) => value !== undefined)) return [];
    return [{ kind: 'accepted_values', column, values }];
  };

const ranges: Reading = ({ arguments: given }) => {
  const [column, end] = [given.lower_bound_column, given.upper_bound_column].map(boundName);
  const partition = columnNames(asText(given.partition_by)?.split(','));
  if (column === undefined || end === undefined || !partition) return [];
  return [{ kind: 'ranges', column, end, partition, adjoining: given.gaps === 'not_allowed' }];
};

/** An open bound is usually written as a COALESCE of its column. */
function boundName(value: Data | undefined): string | undefined {
  const [before, inside] = asText(value)?.split(/[(,]/) ?? [];
  return columnName(before?.trim().toLowerCase() === 'coalesce' ? inside : value);
}

const inSet = valueSet('value_set', 'quote_values');

/** What a passing test proves, by its name. Any other test proves nothing that is used here. */
export const TEST_READINGS: ReadonlyMap<string, Reading> = new Map([
  ['unique', unique],
  ['not_null', notNull],
  ['accepted_values', valueSet('values', 'quote')],
  ['relationships', relationship],
  ['dbt_utils.unique_where', unique],
  ['dbt_utils.not_null_where', notNull],
  ['dbt_utils.relationships_where', relationship],
  ['dbt_utils.mutually_exclusive_ranges', ranges],
  [
    'dbt_utils.not_null_proportion',
    (call) => (Number(call.arguments.at_least) === 1 ? notNull(call) : []),
  ],
  [
    'dbt_utils.unique_combination_of_columns',
    combination('combination_of_columns', 'quote_columns', false),
  ],
  ['dbt_expectations.expect_column_values_to_be_unique', unique],
  // Under either `ignore_row_if`, it compares at least the rows that have no NULL.
  [
    'dbt_expectations.expect_compound_columns_to_be_unique',
    combination('column_list', 'quote_columns', true),
  ],
  ['dbt_expectations.expect_column_values_to_not_be_null', notNull],
  ['dbt_expectations.expect_column_values_to_be_in_set', inSet],
  ['dbt_expectations.expect_column_distinct_values_to_be_in_set', inSet],
  ['dbt_expectations.expect_column_distinct_values_to_equal_set', inSet],
]);

/** `columns` is the constraint's own list, or the column that it is written under. */
export function constraintStatements(
  constraint: DataMap,
  columns: readonly string[],
  resolve: TestCall['resolve'],
): Statement[] {
  const notNulls = columns.map((column): Statement => ({ kind: 'not_null', column }));
  switch (constraint.type) {
    case 'not_null':
      return notNulls;
    case 'unique':
      return [{ kind: 'unique', columns, ignoresNulls: true }];
    case 'primary_key':
      return [{ kind: 'unique', columns, ignoresNulls: false }, ...notNulls];
    case 'foreign_key': {
      // A key of several columns says nothing of a row in which one of them is NULL.
      if (columns.length > 1) return [];
      const inBrackets = asText(constraint.expression)?.trim().split('(').at(-1)?.slice(0, -1);
      const field = asList(constraint.to_columns)[0] ?? inBrackets;
      const to = constraint.to ?? constraint.expression;
      return relationship({ column: columns[0], arguments: { to, field }, resolve });
    }
    default:
      return [];
  }
}

const PLAIN_NAME = /^(?!\d+$)[\p{L}\p{M}\p{N}_$]+$/u;
const QUOTED_NAME = /^(?:"([^"]+)"|`([^`]+)`|\[([^\]]+)\])$/;

/** The name inside quotes that are written as part of it, or undefined if it has none. */
export function withoutQuotes(written: string): string | undefined {
  const match = QUOTED_NAME.exec(written);
  return match ? (match[1] ?? match[2] ?? match[3]) : undefined;
}

/** Undefined for an expression, which a struct's field is too. */
export function columnName(value: Data | undefined, isQuoted = false): string | undefined {
  const written = asText(value)?.trim();
  if (written === undefined) return undefined;
  return withoutQuotes(written) ?? (isQuoted || PLAIN_NAME.test(written) ? written : undefined);
}

export function columnNames(value: Data | undefined, isQuoted = false): string[] | undefined {
  const names = asList(value).map((each) => columnName(each, isQuoted));
  return names.length > 0 && names.every((name) => name !== undefined) ? names : undefined;
}

type Member = string | number | boolean;

function quotedValue(value: Data): Member | undefined {
  // dbt writes it into the SQL as Python prints it.
  if (value === null) return 'None';
  return typeof value === 'object' ? undefined : value;
}

/** Without quotes the value is SQL, of which only a literal is understood. */
function unquotedValue(value: Data): Member | undefined {
  if (typeof value !== 'string') return typeof value === 'object' ? undefined : value;
  const text = value.trim();
  if (text !== '' && Number.isFinite(Number(text))) return Number(text);
  const [before, inside, after, ...rest] = text.split("'");
  return before === '' && after === '' && rest.length === 0 ? inside : asFlag(text);
}
