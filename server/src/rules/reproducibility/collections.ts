import { type Usage, type Use } from '../../facts/usage';
import type { Column, Comparison } from '../../plan/expression';
import type { Expression } from '../../plan/plan';
import { columnsIn, conjunctsOf, operandsOf } from '../../plan/walk';
import { words } from '../../text/words';

/** Aggregates that list their values in the order in which they get them. */
export const LISTINGS = words(`array_agg arrayagg list collect_list string_agg listagg group_concat
  json_agg jsonb_agg json_arrayagg json_group_array array_concat_agg`);

const SIZES = words('cardinality size array_size array_length length len');

/** Functions whose result is the same for any order of a list's elements, as a fold's mostly is. */
const ORDER_BLIND = new Set([
  ...words(`array_sort list_sort list_reverse_sort array_reverse_sort sort_array array_sort_desc
    char_length contains array_contains
    list_contains array_has list_has list_has_any list_has_all array_has_any array_has_all
    arrays_overlap array_includes array_max array_min list_max list_min list_sum list_avg array_sum
    list_unique any_match all_match none_match contains_substr regexp_contains like ilike unnest
    reduce list_reduce && @> <@`),
  ...SIZES,
  'in unnest',
]);

/** Whether the order of a list's elements can show in the model's output. */
export function orderReachesOutput(list: Column, usage: Usage): boolean {
  const showing = usage.flowOf(list, keepsOrder);
  return [...showing].some((column) => usage.usesOf(column).some(({ role }) => role === 'output'));
}

/** Whether repeats are later taken out of the list, which makes it a set. */
export function isMadeDistinct(list: Column, usage: Usage): boolean {
  return isReadBy((part) => part.kind === 'call' && DISTINCTS.has(part.name), list, usage);
}

const DISTINCTS = words('array_distinct list_distinct');

/** Whether single elements or a slice are read from the list, by position. */
export function isSubscripted(list: Column, usage: Usage): boolean {
  return isReadBy(isSubscript, list, usage);
}

/** Whether the model's own result turns on the order: it hashes, compares or subscripts the list. */
export function isOrderRead(list: Column, usage: Usage): boolean {
  const reads = (part: Expression) =>
    isSubscript(part) ||
    (part.kind === 'call' && /^(?:md5|sha\d|hash|farm_fingerprint)/.test(part.name));
  return (
    isReadBy(reads, list, usage) ||
    [...usage.flowOf(list, keepsOrder)].some((column) =>
      usage.usesOf(column).some(({ role }) => role === 'join' || role === 'partition'),
    )
  );
}

function isReadBy(reader: (part: Expression) => boolean, list: Column, usage: Usage): boolean {
  return [...usage.copiesOf(list)].some((column) =>
    usage
      .usesOf(column)
      .some(
        ({ within }) =>
          within &&
          callsAround(within, column).some((path) => path.some(reader) && !isOfOne(path, column)),
      ),
  );
}

/** It is read in a branch `when array_size(list) = 1`. */
function isOfOne(path: readonly Expression[], list: Column): boolean {
  const hasOne = (test: Expression) =>
    test.kind === 'compare' &&
    test.operator === '=' &&
    test.right.kind === 'literal' &&
    test.right.value === '1' &&
    test.left.kind === 'call' &&
    SIZES.has(test.left.name) &&
    columnsIn(test.left).includes(list);
  return path.some(
    (part) =>
      part.kind === 'case' &&
      part.branches.some(({ when, then }) => path.includes(then) && conjunctsOf(when).some(hasOne)),
  );
}

function isSubscript(part: Expression): boolean {
  return part.kind === 'call' && SUBSCRIPTS.has(part.name);
}

const SUBSCRIPTS = words(
  'index element_at get slice array_slice list_slice split_part array_first',
);

function keepsOrder({ role, within, call }: Use, column: Column): boolean {
  if (role !== 'value' && role !== 'group' && role !== 'argument') return false;
  if (call?.name === 'count') return false;
  return (
    !within ||
    callsAround(within, column).some((path) => !path.some(isOrderBlind) && !isOfOne(path, column))
  );
}

function isOrderBlind(part: Expression): boolean {
  if (part.kind === 'call') return ORDER_BLIND.has(part.name) || QUANTIFIED.test(part.name);
  if (part.kind === 'compare')
    return EQUALITIES.has(part.operator) && [part.left, part.right].some(hasOneOrder);
  if (part.kind === 'subquery') return part.form !== 'scalar' && part.form !== 'array';
  return part.kind === 'is' || part.kind === 'in';
}

/** As in `x = any(list)`. */
const QUANTIFIED = /(?:^| )(?:any|all)$/;
const EQUALITIES = new Set<Comparison>(['=', '<>', 'distinct', 'not distinct']);

/** A list that is written out with at most one element, as in `array[null]`. */
function hasOneOrder(list: Expression): boolean {
  if (list.kind === 'cast') return hasOneOrder(list.operand);
  return (
    list.kind === 'call' &&
    list.name === 'array' &&
    list.arguments.length <= 1 &&
    list.arguments.every(({ kind }) => kind === 'literal')
  );
}

/** For each place where an expression reads a column, what encloses it there. */
function callsAround(expression: Expression, column: Column): Expression[][] {
  const paths: Expression[][] = [];
  const seen = new Set<Expression>();
  const visit = (part: Expression, path: readonly Expression[]): void => {
    if (seen.has(part)) return;
    seen.add(part);
    if (part.kind === 'column' ? part.column === column : part.kind === 'subquery')
      paths.push([...path, part]);
    for (const operand of operandsOf(part)) visit(operand, [...path, part]);
  };
  visit(expression, []);
  return paths;
}
