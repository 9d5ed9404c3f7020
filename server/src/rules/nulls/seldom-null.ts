import type { ColumnFacts, ParentColumn } from '../../facts/facts';
import { keysOfSummary } from '../../facts/keys';
import type { Expression } from '../../plan/plan';
import { isSameColumn, originsOf } from '../joins/known-keys';
import { scopeOf, type Occurrence } from '../joins/occurrences';
import { equalitiesOf } from '../joins/sides';
import { relationsOf, type RuleContext } from '../rule';

/** Whether the values that a NOT IN looks in, though untested, are of a kind that is always there. */
export function isSeldomNull(
  values: ColumnFacts,
  operand: Expression | undefined,
  { ancestors, relation }: Occurrence,
  context: RuleContext,
): boolean {
  if (ancestors.some(({ kind }) => kind === 'case')) return true;
  const { sources } = values.lineage;
  if (sources.length === 0) return false;
  if (sources.every((source) => hasNoTestsToMiss(source, context))) return true;
  if (originsOf(values, context).some((origin) => identifiesRows(origin, context))) return true;
  // Rows are set against others of their own table, by what they are told apart with.
  const own = operand ? scopeOf(relation, context).of(operand).lineage.sources : [];
  return sources.every((source) => own.some((each) => isSameColumn(each, source)));
}

function hasNoTestsToMiss({ node }: ParentColumn, context: RuleContext): boolean {
  const parent = node === undefined ? undefined : context.parent(node);
  return node === context.node.id || (!!parent?.raw && parent.summary.columns.length === 0);
}

/** It is part of a merge key, or the model looks its table up by it. */
function identifiesRows(origin: ParentColumn, context: RuleContext): boolean {
  const summary = origin.node === undefined ? undefined : context.parent(origin.node)?.summary;
  const isInKey = (summary ? keysOfSummary(summary) : []).some(
    ({ columns, proof }) =>
      proof.steps.some(({ site }) => site.kind === 'config') &&
      columns.some(({ name }) => name.toLowerCase() === origin.column.toLowerCase()),
  );
  return (
    isInKey ||
    relationsOf(context, 'join').some((join) =>
      equalitiesOf(join, context.facts).some(({ right }) =>
        context.facts
          .over(join.right)
          .of(right)
          .lineage.sources.some((each) => isSameColumn(each, origin)),
      ),
    )
  );
}
