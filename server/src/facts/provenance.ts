import type { Expression, Measure, WindowCall } from '../plan/plan';
import { expressionsOfCall, withoutAlias } from '../plan/walk';
import type { Site } from './evidence';
import { NONE, type Lineage, type Provenance, type Scope } from './facts';
import type { Inputs } from './inputs';
import { OFFSETS, RANKINGS } from './functions';
import { isNullLiteral, union } from './rejection';

export const UNTRACED: Lineage = {
  provenance: 'computed',
  sources: NONE,
  change: undefined,
  complete: false,
};

export function lineageOf(expression: Expression, inputs: Inputs, scope: Scope): Lineage {
  const parts = inputs.columns.concat(inputs.subqueryColumns).map((column) => column.lineage);
  const made = (provenance: Provenance, by: string): Lineage => {
    const { sources, change, complete } = combined(parts, provenance, by, scope.site);
    return { provenance, sources, change, complete: complete && !inputs.unread };
  };
  if (
    inputs.repeatable &&
    !inputs.variesByRun &&
    parts.every((part) => part.provenance === 'constant')
  ) {
    const [only] = parts;
    // Which constant it is can depend on the arm of a union, and so on the row.
    if (!only || inputs.columns.every((column) => column.set?.members.length === 1))
      return made('constant', 'a literal');
  }
  if (isDefaulted(expression, scope)) return made('defaulted', operationOf(expression));
  const inherited = INHERITED.find((kind) => parts.some((part) => part.provenance === kind));
  return made(inherited ?? 'computed', operationOf(expression));
}

const INHERITED = ['ranked', 'aggregated'] as const;

export function lineageOfCall(call: Measure | WindowCall, scope: Scope): Lineage {
  const { name } = call;
  const ranked =
    RANKINGS.has(name) || OFFSETS.has(name) || name === 'first_value' || name === 'last_value';
  // A rank has no argument: it is made from its partition and order.
  const operands = RANKINGS.has(name)
    ? expressionsOfCall(call)
    : [...call.arguments, ...(call.filter ? [call.filter] : [])];
  const parts = operands.map((operand) => scope.of(operand).lineage);
  return combined(parts, ranked ? 'ranked' : 'aggregated', name.toUpperCase(), scope.site);
}

/** Of a column that takes its value from one of several others, as in a union. */
export function lineageOfAlternatives(parts: readonly Lineage[], by: string, site: Site): Lineage {
  const kinds = new Set(parts.map((part) => part.provenance));
  const changed = parts.find((part) => part.change);
  const unaltered = (provenance: Provenance): Lineage => {
    const { sources, complete } = combined(parts, provenance, by, site);
    return { provenance, sources, change: changed?.change, complete };
  };
  if (!changed && parts.every((part) => part.complete))
    return unaltered(kinds.has('carried') ? 'carried' : 'from_source');
  const [only] = kinds;
  if (only && kinds.size === 1) return unaltered(only);
  const strongest = (['defaulted', 'ranked', 'aggregated'] as const).find((kind) =>
    kinds.has(kind),
  );
  return combined(parts, strongest ?? 'computed', by, site);
}

export function combined(
  parts: readonly Lineage[],
  provenance: Provenance,
  by: string,
  site: Site,
): Lineage {
  return {
    provenance,
    sources: union(parts.map((part) => part.sources)),
    change: { by, site },
    complete: parts.every((part) => part.complete),
  };
}

/** Whether a constant stands in for NULL. */
function isDefaulted(expression: Expression, scope: Scope): boolean {
  const isDefault = (part: Expression | undefined) =>
    part !== undefined && !isNullLiteral(part) && scope.of(part).lineage.provenance === 'constant';
  switch (expression.kind) {
    case 'column':
    case 'alias':
      return scope.of(expression).lineage.provenance === 'defaulted';
    case 'cast':
      return isDefaulted(expression.operand, scope);
    case 'call':
      return (
        expression.name === 'zeroifnull' ||
        (expression.name === 'coalesce' && isDefault(expression.arguments.at(-1)))
      );
    case 'case': {
      const [branch, another] = expression.branches;
      if (!branch || another || branch.when.kind !== 'is' || branch.when.test !== 'null')
        return false;
      const { when, then } = branch;
      const [kept, fallback] = when.negated
        ? [then, expression.otherwise]
        : [expression.otherwise, then];
      const [tested, result] = [withoutAlias(when.operand), kept && withoutAlias(kept)];
      return (
        tested.kind === 'column' &&
        result?.kind === 'column' &&
        tested.column === result.column &&
        isDefault(fallback)
      );
    }
    default:
      return false;
  }
}

function operationOf(expression: Expression): string {
  switch (expression.kind) {
    case 'call':
      return expression.name === 'field' || expression.name === 'index'
        ? 'a path'
        : expression.name.toUpperCase();
    case 'cast':
    case 'case':
      return expression.kind.toUpperCase();
    case 'subquery':
      return 'a subquery';
    case 'hole':
    case 'unresolved':
    case 'word':
      return 'an expression';
    default:
      return 'a condition';
  }
}
