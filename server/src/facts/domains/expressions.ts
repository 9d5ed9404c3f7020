import type { Expression, Measure, WindowCall } from '../../plan/plan';
import { columnsIn, conjunctsOf, partsOf, resultsOf, withoutAlias } from '../../plan/walk';
import { words } from '../../text/words';
import { attached } from '../attached';
import { dependency, determines } from '../dependencies';
import {
  commonDomain,
  domainOfColumn,
  fieldWithoutRow,
  isFixed,
  refineDomain,
  varies,
  withFields,
  withoutRow,
} from '../domains';
import { EVIDENT } from '../evidence';
import {
  NONE,
  type Dependency,
  type Domain,
  type DomainField,
  type RelationFacts,
  type Scope,
  type Value,
} from '../facts';
import { PICKS } from '../functions';
import type { Inputs } from '../inputs';
import { pinnedBy } from '../pins';
import { confinedBy } from '../value-sets';

/** A scope that also knows what the expressions evaluated so far depend on. */
export type GrowingScope = Scope & { readonly facts: RelationFacts };

/** Aggregates that make one value of many, in the same unit or a power of it. */
const COMBINING =
  words(`sum avg mean median fsum favg kahan_sum sumkahan try_sum try_avg stddev stddev_pop stddev_samp
  variance var_pop var_samp percentile percentile_cont percentile_disc percentile_approx quantile
  quantile_cont quantile_disc approx_percentile approx_quantile ratio_to_report`);
const UNIT_CHANGING = new Set(['variance', 'var_pop', 'var_samp', 'ratio_to_report']);

/** Functions that respell their first argument. */
const RESPELLING = new Set(['upper', 'lower', 'trim', 'ltrim', 'rtrim', 'btrim', 'nullif']);
const KEEPING = new Set([
  ...RESPELLING,
  ...words('round trunc truncate floor ceil ceiling abs negate zeroifnull nullifzero'),
  ...words('to_number to_decimal to_numeric try_to_number try_to_decimal try_to_numeric'),
]);
const CHOOSING = new Set(['coalesce', 'greatest', 'least']);
const SCALING = new Set(['*', '/', 'safe_divide', 'safe_multiply', 'div0', 'div0null']);

export function domainOf(
  expression: Expression,
  inputs: Inputs,
  scope: GrowingScope,
): Domain | undefined {
  if (expression.kind === 'subquery' && expression.form === 'scalar') {
    const domain = inputs.subqueryColumns[0]?.domain;
    return domain && withoutRow(domain);
  }
  if (!inputs.columns.some(({ domain }) => domain)) return undefined;
  const of = (part: Expression | undefined) => part && domainOfColumn(scope.of(part));
  if (expression.kind === 'cast') return of(expression.operand);
  if (expression.kind === 'case') return domainOfCase(expression, scope);
  if (expression.kind !== 'call') return undefined;
  const { name, arguments: operands } = expression;
  if (KEEPING.has(name)) return of(operands[0]);
  if (CHOOSING.has(name)) return domainOfChoice(operands, scope);
  if (name === '+' || name === '-') return commonDomain(operands.flatMap((each) => of(each) ?? []));
  if (!SCALING.has(name)) return undefined;
  // Any other factor may be an exchange rate.
  const [scaled, ...others] = operands.filter((each) => !isConstant(each));
  const domain = of(scaled);
  const divides = name !== '*' && name !== 'safe_multiply';
  if (!domain || others.length > 0 || (divides && scaled !== operands[0])) return undefined;
  const signOnly = operands.every(
    (each) => each === scaled || (each.kind === 'literal' && Math.abs(Number(each.value)) === 1),
  );
  return signOnly ? domain : { ...domain, altered: true };
}

/** `group` is undefined where the rows that the call sees are not known. */
export function domainOfCall(
  call: Measure | WindowCall,
  group: readonly Value[] | undefined,
  scope: GrowingScope,
): Domain | undefined {
  const keeps = PICKS.has(call.name) || (combines(call) && !UNIT_CHANGING.has(call.name));
  const domain = keeps ? domainSeenBy(call, scope) : undefined;
  if (!domain) return undefined;
  const rows = 'over' in call ? call.over.partition.map((each) => scope.of(each).value) : group;
  const { dependencies } = scope.facts;
  return withFields(domain, (field) =>
    rows && varies(field, dependencies) && !varies(field, dependencies, rows)
      ? field
      : fieldWithoutRow(field),
  );
}

export function combines({ name }: Measure): boolean {
  return COMBINING.has(name);
}

/** `percentile_cont(0.5) within group (order by x)` is about `x`. */
export function subjectOf({ arguments: [first], order }: Measure): Expression | undefined {
  return first && isConstant(first) && order[0] ? order[0].expression : first;
}

/** The domain of what a call aggregates, on the rows that its FILTER lets through. */
export function domainSeenBy(call: Measure, scope: GrowingScope): Domain | undefined {
  const subject = subjectOf(call);
  const domain = subject && domainOfColumn(scope.of(subject));
  return domain && call.filter ? domainWhere(domain, call.filter, scope) : domain;
}

/**
 * `upper(currency)`, `coalesce(currency, 'USD')`, `currency = 'USD'` and `max(currency)` stand for
 * the currency in a later grouping or filter.
 */
export function respellings(
  made: Expression | Measure,
  value: Value,
  scope: GrowingScope,
): readonly Dependency[] {
  const operands = respelt(made);
  const fields = operands.length === 0 ? NONE : perRowFieldsIn(scope.input.columns);
  if (fields.length === 0) return NONE;
  const from = operands.filter((each) => !isConstant(each)).map((each) => scope.of(each).value);
  const aliases = fields.flatMap((field) =>
    from.some((each) => standsFor(each, field, scope.facts)) ? (field.alias ?? []) : [],
  );
  return aliases.length === 0 ? NONE : [dependency([value], [...new Set(aliases)])];
}

/** Whether a condition says something of a field, and so may hold it still. */
export function mentions(condition: Expression, field: DomainField, scope: GrowingScope): boolean {
  return columnsIn(condition).some((column) => {
    const { value } = scope.of({ kind: 'column', column, span: column.span });
    return standsFor(value, field, scope.facts);
  });
}

function standsFor(value: Value, field: DomainField, { dependencies }: RelationFacts): boolean {
  const { holders, alias, flags } = field;
  if (holders.includes(value)) return true;
  const given = [value, ...flags];
  // A key determines the field too, but the field does not determine the key.
  return (
    alias !== undefined &&
    determines(dependencies, given, [alias], new Set(given)) &&
    determines(dependencies, [...holders, ...flags], [value], new Set(given))
  );
}

function respelt(made: Expression | Measure): readonly Expression[] {
  if (!('kind' in made)) return PICKS.has(made.name) ? made.arguments.slice(0, 1) : NONE;
  if (made.kind === 'cast') return [made.operand];
  if (made.kind === 'compare')
    return made.operator === '=' && made.right.kind === 'literal' ? [made.left] : NONE;
  if (made.kind === 'case') return resultsOf(made);
  if (made.kind !== 'call') return NONE;
  if (made.name === 'coalesce') return made.arguments;
  return RESPELLING.has(made.name) ? made.arguments.slice(0, 1) : NONE;
}

const perRowFieldsIn = attached((columns: RelationFacts['columns']): readonly DomainField[] => {
  const fields: DomainField[] = [];
  for (const column of columns.values()) {
    const domain = column.domain && domainOfColumn(column);
    if (domain) fields.push(...domain.fields.filter(({ alias }) => alias !== undefined));
  }
  return fields;
});

/** An alternative of no known type may be the same amount, converted. */
function domainOfChoice(parts: readonly Expression[], scope: Scope): Domain | undefined {
  const domains = parts
    .filter((part) => !isConstant(part))
    .map((part) => domainOfColumn(scope.of(part)));
  return domains.every((domain) => domain !== undefined) ? commonDomain(domains) : undefined;
}

function domainOfCase(
  choice: Extract<Expression, { kind: 'case' }>,
  scope: GrowingScope,
): Domain | undefined {
  const { branches } = choice;
  const results = resultsOf(choice);
  const domain = domainOfChoice(results, scope);
  if (!domain) return undefined;
  const [only, ...others] = results.filter((part) => !isConstant(part));
  const [first] = branches;
  if (first && first.then === only && others.length === 0)
    return domainWhere(domain, first.when, scope);
  // A CASE on the currency picks one out, or converts them all.
  return withFields(domain, (field) =>
    branches.some(({ when }) => mentions(when, field, scope))
      ? fieldWithoutRow({ ...field, members: undefined })
      : field,
  );
}

function domainWhere(domain: Domain, condition: Expression, scope: GrowingScope): Domain {
  const conjuncts = conjunctsOf(withoutAlias(condition));
  const sets = conjuncts.flatMap((each) => confinedBy(each, scope, EVIDENT) ?? []);
  const pins = conjuncts.filter(
    (each) =>
      pinnedBy(each, scope) !== undefined || (each.kind === 'compare' && each.operator === '='),
  );
  return withFields(refineDomain(domain, sets), (field) =>
    isFixed(field) || pins.some((pin) => mentions(pin, field, scope))
      ? fieldWithoutRow(field)
      : field,
  );
}

function isConstant(expression: Expression): boolean {
  return partsOf(expression).every(
    (part) =>
      !['column', 'unresolved', 'subquery'].includes(part.kind) &&
      (part.kind !== 'hole' || part.constant),
  );
}
