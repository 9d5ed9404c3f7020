import type { Expression, Frame, Measure, Ordering, WindowCall } from '../../plan/plan';
import { words } from '../../text/words';
import type { Manner } from './manners';
import { overloadOf, overloads, type Overload } from './overloads';
import { conform, fill, type Signature } from './translation';
import { coerce, type Sql } from './types';

/** An aggregate or window call as one of DuckDB's. */
export interface MeasureTranslation extends Signature {
  readonly operands: readonly Expression[];
  /** Up to where ORDER BY would go, without the closing bracket. */
  readonly template: string;
  readonly order: readonly Ordering[];
  readonly differs?: string;
}

export function translateMeasure(call: Measure | WindowCall, manner: Manner): MeasureTranslation {
  const { order } = call;
  const name = manner.aggregateNames.get(call.name) ?? call.name;
  const [sorted] = order;
  const isPercentile = name.startsWith('percentile_') && sorted !== undefined && !sorted.descending;
  const operands = isPercentile ? [sorted.expression, ...call.arguments] : call.arguments;
  const table = 'over' in call ? [...WINDOW_FUNCTIONS, ...AGGREGATES] : AGGREGATES;
  const found: Overload | undefined = overloadOf(table, name, operands.length);
  if (!found) {
    const differs = 'is replaced by a minimum';
    return operands.length > 0
      ? {
          operands: operands.slice(0, 1),
          takes: ['same'],
          gives: 'same',
          template: 'min($1',
          order: [],
          differs,
        }
      : { operands, takes: [], gives: 'BIGINT', template: 'min(0', order: [], differs };
  }
  const frame = 'over' in call ? call.over.frame : undefined;
  return {
    operands,
    takes: found.takes,
    gives: found.gives,
    template: found.template.slice(0, -1),
    order: isPercentile ? [] : order,
    ...(frame && !isKnown(frame) && { differs: 'is run over its whole partition' }),
  };
}

/** What a call needs of the query that it is in. */
export interface Surroundings {
  readonly manner: Manner;
  value(expression: Expression): Sql;
  ordering(item: Ordering): string;
}

/** `o`, the column that orders every row, settles whatever the call leaves open. */
export function writeMeasure(call: Measure | WindowCall, within: Surroundings): Sql {
  const { manner } = within;
  const translation = translateMeasure(call, manner);
  const { operands, type } = conform(
    translation,
    translation.operands.map((each) => within.value(each)),
  );
  const callee = translation.template.slice(0, translation.template.indexOf('('));
  const first = operands[0]?.text ?? 'NULL';
  const isNavigation = NAVIGATION.has(callee);
  const over = 'over' in call ? windowOf(call, callee, within) : undefined;

  const written = translation.order.map((item) => within.ordering(item));
  let order = over?.settled ? written : [...written, ...(over?.order ?? []), 'o'];
  if (call.distinct || translation.template.includes('DISTINCT'))
    order = ORDERED.has(callee) ? [`${first}${call.order[0]?.descending ? ' DESC' : ''}`] : [];
  else if (!ORDERED.has(callee)) order = [];

  const skipsNulls = call.ignoreNulls || (callee === 'list' && manner.listsSkipNulls);
  const filters = [
    ...(call.filter ? [coerce(within.value(call.filter), 'BOOLEAN').text] : []),
    ...(skipsNulls && !isNavigation ? [`${first} IS NOT NULL`] : []),
    ...(callee === 'count' && operands.length > 1
      ? operands.map(({ text }) => `${text} IS NOT NULL`)
      : []),
  ];
  let text = [
    fill(
      call.distinct
        ? translation.template.replace(/\((?:DISTINCT )?/, '(DISTINCT ')
        : translation.template,
      operands,
    ),
    order.length > 0 ? ` ORDER BY ${order.join(', ')}` : '',
    skipsNulls && isNavigation ? ' IGNORE NULLS)' : ')',
    filters.length > 0 ? ` FILTER (WHERE ${filters.join(' AND ')})` : '',
    over ? ` OVER (${over.text})` : '',
  ].join('');
  if (callee === 'count_if' && !manner.countIfCanBeNull) text = `coalesce(${text}, 0)`;
  if (call.name === 'listagg' && manner.emptyListaggIsText) text = `coalesce(${text}, '')`;
  if (callee === 'list' && manner.listsSkipNulls) text = `coalesce(${text}, [])`;
  if (callee === 'list' && call.limit)
    text = `list_slice(${text}, 1, ${coerce(within.value(call.limit), 'BIGINT').text})`;
  return { text: `CAST(${text} AS ${type})`, type };
}

const WHOLE: Frame = { unit: 'rows', from: -Infinity, to: Infinity, excludes: false };

function isKnown({ from, to, excludes }: Frame): boolean {
  return !excludes && !Number.isNaN(from) && !Number.isNaN(to);
}

/** `settled`: the window's own order has no ties. They stay wherever peers count alike. */
function windowOf({ over }: WindowCall, callee: string, within: Surroundings) {
  const order = over.order.map((item) => within.ordering(item));
  const seesAll = order.length === 0 || (ENDS.has(callee) && within.manner.endsSeeWholePartition);
  const frame = over.frame
    ? isKnown(over.frame)
      ? over.frame
      : WHOLE
    : seesAll
      ? WHOLE
      : undefined;
  const isFramed = !BY_POSITION.has(callee) && !BY_PEERS.has(callee);
  const settled = BY_POSITION.has(callee) || (isFramed && frame?.unit === 'rows');
  const keys = settled ? [...order, 'o'] : order;
  const partition = over.partition.map((each) => within.value(each).text);
  const text = [
    partition.length > 0 ? `PARTITION BY ${partition.join(', ')}` : '',
    keys.length > 0 ? `ORDER BY ${keys.join(', ')}` : '',
    frame && isFramed
      ? `${frame.unit.toUpperCase()} BETWEEN ${boundOf(frame.from)} AND ${boundOf(frame.to)}`
      : '',
  ];
  return { text: text.filter(Boolean).join(' '), order, settled };
}

function boundOf(offset: number): string {
  if (offset === 0) return 'CURRENT ROW';
  return `${Number.isFinite(offset) ? Math.abs(offset) : 'UNBOUNDED'} ${offset < 0 ? 'PRECEDING' : 'FOLLOWING'}`;
}

const BY_POSITION = words('row_number ntile lag lead');
const BY_PEERS = words('rank dense_rank percent_rank cume_dist');
const ENDS = words('first_value last_value nth_value');
const NAVIGATION = new Set([...ENDS, 'lag', 'lead']);
/** Their results depend on the order of their rows. */
const ORDERED = new Set([
  ...ENDS,
  ...words('arg_max arg_min arg_max_null arg_min_null any_value first last list string_agg mode'),
]);

export const WINDOW_FUNCTIONS = overloads(`
  row_number () int = row_number()
  rank () int = rank()
  dense_rank () int = dense_rank()
  percent_rank () real = percent_rank()
  cume_dist () real = cume_dist()
  ntile (int) int = ntile($1)
  lag (T) T = lag($1)
  lag (T, int) T = lag($*)
  lag (T, int, T) T = lag($*)
  lead (T) T = lead($1)
  lead (T, int) T = lead($*)
  lead (T, int, T) T = lead($*)
  first_value first (T) T = first_value($1)
  last_value last (T) T = last_value($1)
  nth_value (T, int) T = nth_value($*)
`);

export const AGGREGATES = overloads(`
  count count_star () int = count(*)
  count (any) int = count($1)
  count (any, any...) int = count(row($*))
  approx_count_distinct approx_distinct approximate_count_distinct hll (any) int = count(DISTINCT $1)
  count_if countif (bool) int = count_if($1)
  sum try_sum fsum kahan_sum (num) num = sum($1)
  avg mean try_avg favg (num) real = avg($1)
  product (num) real = product($1)
  min (T) T = min($1)
  max (T) T = max($1)
  any_value arbitrary (T) T = any_value($1)
  first first_value (T) T = first($1)
  last last_value (T) T = last($1)
  mode (T) T = mode($1)
  arg_max argmax (T, any) T = arg_max($*)
  arg_min argmin (T, any) T = arg_min($*)
  max_by arg_max_null (T, any) T = arg_max_null($*)
  min_by arg_min_null (T, any) T = arg_min_null($*)
  bool_and booland_agg logical_and every (bool) bool = bool_and($1)
  bool_or boolor_agg logical_or any some (bool) bool = bool_or($1)
  bit_and bitand_agg (int) int = bit_and($1)
  bit_or bitor_agg (int) int = bit_or($1)
  bit_xor bitxor_agg (int) int = bit_xor($1)
  median (num) real = median($1)
  percentile_cont quantile_cont percentile (num, real) real = quantile_cont($*)
  percentile_disc quantile_disc quantile approx_percentile percentile_approx approx_quantile (num, real) num = quantile_disc($*)
  stddev stddev_samp std (num) real = stddev_samp($1)
  stddev_pop (num) real = stddev_pop($1)
  variance var_samp variance_samp (num) real = var_samp($1)
  var_pop variance_pop (num) real = var_pop($1)
  corr (real, real) real = corr($*)
  covar_pop (real, real) real = covar_pop($*)
  covar_samp (real, real) real = covar_samp($*)
  regr_slope (real, real) real = regr_slope($*)
  regr_intercept (real, real) real = regr_intercept($*)
  array_agg arrayagg list collect_list (T) list = list($1)
  collect_set array_unique_agg set_agg (T) list = list(DISTINCT $1)
  string_agg group_concat (text) text = string_agg($1, ',')
  listagg (text) text = string_agg($1, '')
  string_agg group_concat listagg (text, text) text = string_agg($*)
`);
