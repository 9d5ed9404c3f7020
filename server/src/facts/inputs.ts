import type { Expression } from '../plan/plan';
import { operandsOf } from '../plan/walk';
import { castKeepsApart, familyOf, typeOf } from './data-types';
import type { ColumnFacts, Scope } from './facts';
import { CLOCKS, ENCODINGS, HASHES, RANDOM } from './functions';
import { proofOfNeverNull } from './nullability';
import { isNullLiteral } from './rejection';

/** What an expression is made from. */
export interface Inputs {
  readonly columns: readonly ColumnFacts[];
  /** What its scalar subqueries select. */
  readonly subqueryColumns: readonly ColumnFacts[];
  /** Rows that agree on `columns` agree on the result. */
  readonly repeatable: boolean;
  /** It reads the clock, or the result of another query. */
  readonly variesByRun: boolean;
  /** It has a hole, or a name that could not be resolved. */
  readonly unread: boolean;
}

export function inputsTo(expression: Expression, scope: Scope): Inputs {
  const columns = new Set<ColumnFacts>();
  const subqueryColumns: ColumnFacts[] = [];
  const found = { repeatable: true, variesByRun: false, unread: false };
  const visit = (part: Expression): void => {
    if (part.kind === 'column' || part.kind === 'alias') {
      columns.add(scope.of(part));
      return;
    }
    if (part.kind === 'unresolved' || (part.kind === 'hole' && !part.constant)) {
      found.unread = true;
      found.repeatable = false;
    } else if (part.kind === 'subquery') {
      const selected = scope.query(part.query).columns.values();
      if (part.form !== 'exists') subqueryColumns.push(...selected);
      if (scope.isCorrelated(part.query)) found.repeatable = false;
      else found.variesByRun = true;
    } else if (part.kind === 'call') {
      if (RANDOM.has(part.name)) found.repeatable = false;
      if (CLOCKS.has(part.name)) found.variesByRun = true;
    } else if (part.kind === 'word' && part.varies) {
      found.repeatable = false;
    }
    operandsOf(part).forEach(visit);
  };
  visit(expression);
  const { repeatable, variesByRun, unread } = found;
  return { columns: [...columns], subqueryColumns, repeatable, variesByRun, unread };
}

/** The parts that can be recovered from an expression's value, where that is not NULL. */
export interface Recoverable {
  readonly parts: readonly Expression[];
  /** It rests on a hash, which is taken never to collide. */
  readonly hashed: boolean;
  /** They can be recovered from NULL too. */
  readonly evenFromNull: boolean;
  /** Where one of these is NULL, a default hides the other parts. */
  readonly filled: readonly Expression[];
}

export function recoverableFrom(expression: Expression, scope: Scope): Recoverable {
  const parts: Expression[] = [];
  const filled: Expression[] = [];
  let [hashed, evenFromNull] = [false, true];
  // `safe`: a NULL here would not make the whole NULL along with other parts' values.
  const visit = (part: Expression, inHash: boolean, safe: boolean, defaulted: boolean): void => {
    const inner = oneToOneOperands(part, inHash, scope);
    if (!inner) {
      if (part.kind === 'literal' || part === expression) return;
      parts.push(part);
      if (proofOfNeverNull(scope.of(part).nullability) || safe) return;
      evenFromNull = false;
      if (defaulted) filled.push(part);
      return;
    }
    const hash = part.kind === 'call' && HASHES.has(part.name);
    hashed ||= hash;
    const defaults = part.kind === 'call' && part.name === 'coalesce';
    const varying = inner.filter((operand) => operand.kind !== 'literal').length;
    for (const operand of inner)
      visit(operand, inHash || hash, defaults || (safe && varying === 1), defaulted || defaults);
  };
  visit(expression, false, true, false);
  return { parts, hashed, evenFromNull, filled };
}

/** The operands that the result tells apart, if it tells all of them apart. */
function oneToOneOperands(
  part: Expression,
  inHash: boolean,
  scope: Scope,
): readonly Expression[] | undefined {
  if (part.kind === 'cast') {
    const exact = !part.safe && castKeepsApart(typeOf(part.operand, scope), part.type);
    const kept =
      exact || (familyOf(part.type) === 'text' && (inHash || castKeepsApart(undefined, part.type)));
    return kept || (inHash && familyOf(part.type) === 'other') ? [part.operand] : undefined;
  }
  if (part.kind !== 'call') return undefined;
  const { name, arguments: operands } = part;
  const varying = operands.filter((operand) => operand.kind !== 'literal');
  const [only] = varying;
  if (name !== 'coalesce' && operands.some(isNullLiteral)) return undefined;
  // Adding to a float can round two values to one.
  if ((name === '+' || name === '-') && only && varying.length === 1) {
    const exact = operands.every((operand) => operand === only || isWholeNumber(operand));
    return exact && familyOf(typeOf(only, scope)) !== 'float' ? varying : undefined;
  }
  if (HASHES.has(name) || ENCODINGS.has(name) || name === 'negate') return varying;
  // Hexadecimal digits lose nothing by a change of case.
  if (name === 'lower' || name === 'upper') {
    return only?.kind === 'call' &&
      (HASHES.has(only.name) || ENCODINGS.has(only.name)) &&
      only.name !== 'to_utf8'
      ? varying
      : undefined;
  }
  const joins = name === '||' || name === 'concat';
  if (!inHash)
    return joins && varying.length === 1 && !scope.dialect.skipsNulls.includes(name)
      ? varying
      : undefined;
  if (joins || name === 'concat_ws' || name === 'to_varchar') return varying;
  return name === 'coalesce' && only === operands[0] && varying.length === 1 ? varying : undefined;
}

function isWholeNumber(part: Expression): boolean {
  return part.kind === 'literal' && part.type === 'number' && /^-?\d+$/.test(part.value);
}
