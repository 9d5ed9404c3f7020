import type { PlanFacts } from '../facts/facts';
import { literalTestOf, setOfLiterals } from '../facts/value-sets';
import { EVIDENT } from '../facts/evidence';
import type { Expression, Relation } from '../plan/plan';
import { expressionsOf, partsOf, withoutAlias } from '../plan/walk';
import type { NodeId } from '../project/node';

/** The members of a parent's column that some CASE on that column has no branch for. */
export function membersSentToElse(
  { relations, facts }: { readonly relations: readonly Relation[]; readonly facts: PlanFacts },
  parent: { readonly node: NodeId; readonly column: string },
  members: readonly string[],
): string[] {
  const sent = new Set<string>();
  for (const relation of relations) {
    if (!('input' in relation) || !relation.input) continue;
    const { columns } = facts.at(relation.input);
    const isIt = (written: Expression, member: string): boolean => {
      const operand = withoutAlias(written);
      const column = operand.kind === 'column' ? columns.get(operand.column) : undefined;
      if (!column || column.lineage.change) return false;
      // A filter on the way may keep the member out. A test that was not updated does not.
      const { set } = column;
      const filtered = set?.proof.steps.some(
        ({ site }) => site.kind !== 'yaml' && site.node !== parent.node,
      );
      if (filtered && !set?.members.includes(member)) return false;
      return column.lineage.sources.some(
        ({ node, column: name }) =>
          node === parent.node && name.toLowerCase() === parent.column.toLowerCase(),
      );
    };
    for (const part of expressionsOf(relation).flatMap(partsOf)) {
      if (part.kind !== 'case') continue;
      for (const member of members) {
        const answers = part.branches.map(({ when }) => meets(when, member, isIt));
        if (answers.includes(false) && !answers.includes(true)) sent.add(member);
      }
    }
  }
  return [...sent];
}

/** Whether a row with the member can meet a condition; undefined if that does not test for it. */
function meets(
  condition: Expression,
  member: string,
  isIt: (operand: Expression, member: string) => boolean,
): boolean | undefined {
  if (condition.kind === 'and' || condition.kind === 'or') {
    const answers = condition.operands.map((operand) => meets(operand, member, isIt));
    const decisive = condition.kind === 'or';
    if (answers.includes(decisive)) return decisive;
    return answers.includes(!decisive) ? !decisive : undefined;
  }
  if (condition.kind === 'is' && condition.test === 'null' && !condition.negated) return undefined;
  const test = literalTestOf(condition);
  const listed = test && isIt(test.operand, member) && setOfLiterals(test.literals, EVIDENT);
  if (test && listed) return listed.members.includes(member) !== test.negated;
  // Any other test of the column, such as LIKE, may well catch it.
  return partsOf(condition).some((part) => isIt(part, member)) ? true : undefined;
}
