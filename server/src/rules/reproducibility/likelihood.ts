import { callOf, originalOf, resolved } from '../../facts/definitions';
import type { Key } from '../../facts/keys';
import { isNamedAsPeriod, isNamedAsTransaction, isNamedAsInstant } from '../../facts/names';
import type { Column } from '../../plan/expression';
import type { Expression, Plan, Relation } from '../../plan/plan';
import { columnsIn, partsOf, withoutAlias } from '../../plan/walk';
import { words } from '../../text/words';
import type { RuleContext } from '../rule';
import { namesOf, ordersByInstant, seemsFixedBy } from './ties';

/** Rows that no known key keeps from tying. */
export interface PossibleTie {
  readonly input: Relation;
  readonly groups: readonly Expression[];
  readonly order: readonly Expression[];
  readonly key: Key<Column>;
  /** The columns of the key on which the rows need not agree. */
  readonly free: readonly Column[];
}

/** Whether real data is unlikely to have the tie. */
export function isUnlikely(tie: PossibleTie, context: RuleContext): boolean {
  const { input, groups, order, key, free } = tie;
  const { plan } = context;
  const shared = namesOf([...groups, ...order], plan);
  const extremes = namesOf(
    order.flatMap((value) => extremeOf(value, plan) ?? []),
    plan,
  );
  if (free.length > MAX_FREE_COLUMNS || ordersByInstant(order, input, context)) return true;
  if (extremes.some(isNamedAsInstant)) return true;
  if (namesOf(order, plan).some((name) => NAMES_A_PLACE.test(name))) return true;
  if (order.some((value) => isMean(value, plan))) return true;
  const spelled = [...groups, ...order].flatMap((value) => concatenatedIn(value, plan));
  if (free.every((column) => spelled.includes(originalOf(column, plan)))) return true;
  // The parts of one event often have the same amount.
  const byAmount = namesOf(order, plan).every((name) => NAMES_AN_AMOUNT.test(name));
  if (!byAmount && [...shared, ...extremes].some(namesAnEvent)) return true;
  // The last `closing_date` of a group tells its `closing_month`.
  const known = [...shared, ...extremes.filter(isNamedAsPeriod)];
  if (free.every(({ name }) => seemsFixedBy(name, known))) return true;
  // A transaction happens at one time.
  const onlyTimes = free.every(({ name }) => isNamedAsInstant(name) || isNamedAsPeriod(name));
  if (onlyTimes && key.proof.loose && shared.some(isNamedAsTransaction)) return true;
  if (!key.proof.loose || groups.length === 0) return false;
  const describes = (name: string) =>
    seemsFixedBy(name, shared) ||
    NAMES_AN_ATTRIBUTE.test(name) ||
    (isNamedAsPeriod(name) && shared.some(isNamedAsPeriod));
  if (free.every(({ name }) => describes(name))) return true;
  if (order.some((value) => isTally(value, plan))) return false;
  return isWideAndLoose(key) || namesOf(order, plan).some((name) => BREAKS_TIES.test(name));
}

/** Such a column tells single events apart. */
export function namesAnEvent(name: string): boolean {
  return /(?:^|_)(?:hash|index|sequence|seq)$/i.test(name);
}

/** A long GROUP BY or DISTINCT, most of whose columns only describe the others. */
export function isWideAndLoose({ columns, proof }: Key<Column>): boolean {
  return proof.loose === true && columns.length > MAX_GRAIN_WIDTH;
}

/** A key that leaves more free is mostly a GROUP BY or DISTINCT over columns that only describe. */
const MAX_FREE_COLUMNS = 2;

/** Few tables need more columns to tell their rows apart. */
const MAX_GRAIN_WIDTH = 4;

const NAMES_AN_ATTRIBUTE = /(?:^|_)(?:label|symbol|decimals|description|title)$|^name$/i;
/** Such a column is there to put rows in order. */
const NAMES_A_PLACE = /(?:^|_)(?:position|ordinal|version|path)$|^rn_/i;
const NAMES_AN_AMOUNT = /amount|total|quantity|price/i;
const BREAKS_TIES = /_(?:id|key)$/i;
const TALLIES = words('count sum count_if countif');

/** Counts and totals are often equal. */
function isTally(value: Expression, plan: Plan): boolean {
  return columnsIn(value).some((column) => TALLIES.has(callOf(column, plan)?.name ?? ''));
}

/** Unlike counts and totals, averages are seldom equal. */
function isMean(value: Expression, plan: Plan): boolean {
  return callBehind(value, plan)?.name === 'avg';
}

/** `a || '-' || b` is no proof of a key, but it is written to be one. */
function concatenatedIn(value: Expression, plan: Plan): Column[] {
  const made = resolved(value, plan);
  if (!isConcatenation(made)) return [];
  const whole = partsOf(made).every((part) => part.kind !== 'call' || isConcatenation(part));
  return whole ? columnsIn(made).map((column) => originalOf(column, plan)) : [];
}

export function isConcatenation(value: Expression): boolean {
  return value.kind === 'call' && CONCATENATIONS.has(value.name);
}

const CONCATENATIONS = words('|| concat concat_ws format');

/** The `x` of `max(x)`. */
function extremeOf(value: Expression, plan: Plan): Expression | undefined {
  const call = callBehind(value, plan);
  return call?.name === 'min' || call?.name === 'max' ? call.arguments[0] : undefined;
}

function callBehind(value: Expression, plan: Plan) {
  const part = withoutAlias(value);
  return part.kind === 'column' ? callOf(part.column, plan) : undefined;
}
