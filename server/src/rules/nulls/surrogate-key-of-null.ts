import { listed, quoted } from '../../facts/evidence';
import type { Scope } from '../../facts/facts';
import { HASHES } from '../../facts/functions';
import { identifierTest } from '../../facts/identifiers';
import { proveKey } from '../../facts/keys';
import { isSameCause } from '../../facts/nullability';
import { neededBy } from '../../facts/rejection';
import { isCopy, usageOf } from '../../facts/usage';
import type { Column } from '../../plan/expression';
import type { Expression } from '../../plan/plan';
import { columnsIn, partsOf } from '../../plan/walk';
import { operationsIn, scopeOf, type Occurrence } from '../joins/occurrences';
import { isPartlyUnread } from '../joins/sides';
import { defineRule, type Report, type RuleContext } from '../rule';
import { sourceOfNull, unguarded, type NullInput } from './guards';

export const surrogateKeyOfNull = defineRule({
  name: 'surrogate_key_of_null',
  severity: 'warning',
  summary: 'A surrogate key is hashed from columns that an outer join leaves NULL.',
  why:
    'The hash puts a placeholder in the place of NULL, so every unmatched row gets one and the ' +
    'same key, which is not NULL, passes a `not_null` test and refers to nothing. Make the key ' +
    'only where the column is not NULL. The same goes for a key that hashes a padded column ' +
    'while the model outputs that column with a fallback. It is only a hint where a parent or a full join left a ' +
    'descriptive column NULL, as the list of its values mostly has a row for NULL too, and where ' +
    'the key names a combination of many columns that a parent left NULL.',
  quiet:
    'An input comes from the side that is always there, the hash is under an IS NOT NULL test, ' +
    'it is itself NULL for unmatched rows, or it is the key of a list of the distinct values.',
  example: {
    bad: `select o.order_id, md5(coalesce(cast(c.customer_id as varchar), '')) as customer_key
from {{ ref('orders') }} as o
left join {{ ref('customers') }} as c on c.customer_id = o.customer_id`,
    good: `select o.order_id, md5(cast(c.customer_id as varchar)) as customer_key
from {{ ref('orders') }} as o
left join {{ ref('customers') }} as c on c.customer_id = o.customer_id`,
  },
  *check(context) {
    for (const occurrence of operationsIn(context)) {
      const { part, ancestors, relation, into } = occurrence;
      if (!into || !isHash(part) || ancestors.some(isHash) || isPartlyUnread(part)) continue;
      const scope = scopeOf(relation, context);
      const columns = [...new Set(columnsIn(part))];
      const needed = neededBy(part, scope);
      const padded = unguarded(
        columns.flatMap((column) => paddingsOf(column, scope)),
        occurrence,
        scope,
      ).filter(
        ({ cause, facts }) =>
          !needed.includes(facts.value) && !needed.includes(cause.flag ?? facts.value),
      );
      if (padded.length === 0 || !servesAsKey(into, context)) continue;
      // A dimension of the distinct values has a row for NULL, to which its key does refer.
      const inputs = columns.flatMap((column) => scope.input.columns.get(column) ?? []);
      if (proveKey(scope.input, inputs)?.origin === 'derived') continue;
      const allPadded = inputs.every((input) => padded.some((each) => each.facts === input));
      const shared = padded.find(
        ({ cause }) =>
          padded.filter((each) => isSameCause(each.cause, cause)).length === columns.length,
      );
      if (!shared && allPadded && areOfOwnLeftJoins(padded, context)) {
        yield ofNobody(part, into, columns, padded);
        continue;
      }
      const report = shared
        ? ofNobody(part, into, columns, [shared])
        : withoutFallback(occurrence, padded, context);
      if (!report) continue;
      const isHint = shared !== undefined && mayBeAValue(padded, context);
      yield { ...report, ...(isHint && { severity: 'info' }) };
    }
  },
});

/** NULL from a parent or a full join is often a value like any other, with a row of its own. */
function mayBeAValue(inputs: readonly NullInput[], context: RuleContext): boolean {
  const inherited = inputs.every(({ cause }) => cause.site.node !== context.node.id);
  if (inherited && new Set(inputs.map(({ name }) => name)).size >= MANY_INPUTS) return true;
  if (!inherited && !inputs.every(({ cause }) => cause.opposite !== undefined)) return false;
  const identifies = identifierTest(context.relations, context.facts);
  return !inputs.some(({ name, facts }) => identifies(name, facts));
}

/** A key of this many optional columns names their combination, in which any may be missing. */
const MANY_INPUTS = 4;

/** A hash that is only compared with another detects changes, and identifies nothing. */
function servesAsKey(hash: Column, context: RuleContext): boolean {
  const usage = usageOf(context);
  return [...usage.flowOf(hash, (use) => isCopy(use) || use.role === 'argument')].some((copy) =>
    usage.usesOf(copy).some(({ role }) => ['output', 'join', 'partition'].includes(role)),
  );
}

/** Left joins can all miss at once, which the two sides of a full join or a union's arms cannot. */
function areOfOwnLeftJoins(inputs: readonly NullInput[], { node, plan }: RuleContext): boolean {
  return inputs.every(({ cause: { site } }) => {
    const isHere = site.node === node.id && site.kind === 'relation';
    const join = isHere ? plan.relations[site.id] : undefined;
    return join?.kind === 'join' && join.type === 'left';
  });
}

function isHash(part: Expression): boolean {
  return part.kind === 'call' && (HASHES.has(part.name) || part.name === 'hash');
}

function paddingsOf(column: Column, scope: Scope): NullInput[] {
  const facts = scope.input.columns.get(column);
  if (!facts) return [];
  const causes = facts.nullability.causes.filter(
    ({ kind, unlikely }) => kind === 'padding' && !unlikely,
  );
  return causes.map((cause) => ({ name: column.name, facts, cause }));
}

function ofNobody(
  at: Expression,
  key: Column,
  columns: readonly Column[],
  padded: readonly NullInput[],
): Report {
  const causes = [...new Map(padded.map(({ cause }) => [cause.says, cause])).values()];
  const joins = `${causes.map(({ says }) => says).join(' and ')} ${causes.length > 1 ? 'find' : 'finds'}`;
  const names = columns.map(({ name }) => name);
  return {
    at,
    about: [key.name],
    message: `${listed(names)} ${names.length > 1 ? 'are' : 'is'} NULL where ${joins} no match, so all those rows get the same ${key.name ? quoted(key.name) : 'key'}, which refers to nothing.`,
    related: causes.map(sourceOfNull),
  };
}

/** The model outputs `coalesce(padded, other)`, and hashes only `padded`. */
function withoutFallback(
  { part, relation, into }: Occurrence,
  padded: readonly NullInput[],
  context: RuleContext,
): Report | undefined {
  if (relation.kind !== 'project' && relation.kind !== 'aggregate') return undefined;
  const scope = scopeOf(relation, context);
  const hashed = partsOf(part).flatMap((each) =>
    each.kind === 'column' ? scope.of(each).value : [],
  );
  for (const { column, expression } of relation.kind === 'project'
    ? relation.items
    : relation.keys) {
    if (expression.kind !== 'call' || expression.name !== 'coalesce') continue;
    const [first, fallback] = expression.arguments;
    if (first?.kind !== 'column' || fallback?.kind !== 'column') continue;
    const input = padded.find(({ facts }) => facts.value === scope.of(first).value);
    if (
      input?.name.toLowerCase() !== column.name.toLowerCase() ||
      hashed.includes(scope.of(fallback).value)
    )
      continue;
    return {
      at: part,
      about: [into?.name ?? '', input.name],
      message: `The key hashes ${quoted(input.name)} without the fallback that the model outputs, so rows that differ only in it share a key where ${input.cause.says} finds no match.`,
      related: [{ at: column, message: 'The column with its fallback' }, sourceOfNull(input.cause)],
    };
  }
  return undefined;
}
