import type { PlanFacts, RelationFacts } from '../facts/facts';
import { literalTestOf, setOfLiterals } from '../facts/value-sets';
import { EVIDENT } from '../facts/evidence';
import type { Expression, Relation } from '../plan/plan';
import { expressionsOf, partsOf, withoutAlias } from '../plan/walk';
import type { NodeId } from '../project/node';

interface ParentColumn {
  readonly node: NodeId;
  readonly column: string;
}

/** The members of a parent's column that some CASE on that column has no branch for. */
export function membersSentToElse(
  { relations, facts }: { readonly relations: readonly Relation[]; readonly facts: PlanFacts },
  parent: ParentColumn,
  members: readonly string[],
): string[] {
  const sent = new Set<string>();
  for (const relation of relations) {
    if (!('input' in relation) || !relation.input) continue;
    const { columns } = facts.at(relation.input);
    for (const part of expressionsOf(relation).flatMap(partsOf)) {
      if (part.kind !== 'case') continue;
      for (const member of members)
        if (fallsThrough(part, { parent, member, columns })) sent.add(member);
    }
  }
  return [...sent];
}

/** A row in which a parent's column holds a member, as it comes to a CASE. */
export interface Arrival {
  readonly parent: ParentColumn;
  readonly member: string;
  /** Those that the CASE can read. */
  readonly columns: RelationFacts['columns'];
  /** What an expression such as `lower(status)` makes of the member. By default only copies count. */
  readonly respelled?: (operand: Expression) => string | undefined;
}

/** Whether a CASE tests the column, and the row can take none of the branches that do. */
export function fallsThrough(
  { branches }: Extract<Expression, { kind: 'case' }>,
  arrival: Arrival,
): boolean {
  const answers = branches.map(({ when }) => meets(when, arrival));
  return answers.includes(false) && !answers.includes(true);
}

/** Whether the row can meet a condition; undefined if that does not test for its member. */
function meets(condition: Expression, arrival: Arrival): boolean | undefined {
  if (condition.kind === 'and' || condition.kind === 'or') {
    const answers = condition.operands.map((operand) => meets(operand, arrival));
    const decisive = condition.kind === 'or';
    if (answers.includes(decisive)) return decisive;
    return answers.includes(!decisive) ? !decisive : undefined;
  }
  if (condition.kind === 'is' && condition.test === 'null' && !condition.negated) return undefined;
  const test = literalTestOf(condition);
  const value = test && valueOf(test.operand, arrival);
  const listed = test && value !== undefined && setOfLiterals(test.literals, EVIDENT);
  if (listed) return listed.members.includes(value) !== test.negated;
  // Any other test of the column, such as LIKE, may well catch it.
  return partsOf(condition).some((part) => valueOf(part, arrival) !== undefined) ? true : undefined;
}

/** The member, as an operand gives it. Undefined for another value, or if the row cannot get there. */
function valueOf(
  operand: Expression,
  { parent, member, columns, respelled }: Arrival,
): string | undefined {
  const read = partsOf(operand).find((part) => part.kind === 'column');
  const column = read && columns.get(read.column);
  if (!column) return undefined;
  const { lineage, set } = column;
  const isFromParent = lineage.sources.some(
    ({ node, column: name }) =>
      node === parent.node && name.toLowerCase() === parent.column.toLowerCase(),
  );
  const held = lineage.change ? respelled?.(read) : member;
  if (!isFromParent || held === undefined) return undefined;
  // A filter on the way may keep the member out. A test that was not updated does not.
  const filtered = set?.proof.steps.some(
    ({ site }) => site.kind !== 'yaml' && site.node !== parent.node,
  );
  if (filtered && !set?.members.includes(held)) return undefined;
  return withoutAlias(operand) === read ? held : respelled?.(operand);
}
