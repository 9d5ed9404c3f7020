import { varies } from '../../facts/domains';
import { combines, domainSeenBy, subjectOf } from '../../facts/domains/expressions';
import { quoted } from '../../facts/evidence';
import { inputsTo } from '../../facts/inputs';
import type { Expression, Measure, Relation } from '../../plan/plan';
import { defineRule, type RuleContext } from '../rule';
import { declarationOf, EXAMPLE_TYPES, nameIn, readsTypes } from './typed';

export const aggregationNotWellTyped = defineRule({
  name: 'aggregation_not_well_typed',
  severity: 'error',
  summary: 'An aggregate combines values whose unit, such as a currency, differs from row to row.',
  why:
    'The type of the value says that each row has its own unit, and nothing holds that unit still ' +
    'within a group, so dollars are added to euros. Group by the unit, filter to one, or convert ' +
    'first. If the group already fixes it, say so with `determines`.',
  quiet:
    'The field is grouped, pinned by a filter, a FILTER clause or a CASE, or determined by the ' +
    'group; the value was multiplied by another column, which may be a rate; the aggregate only ' +
    'counts or picks (COUNT, MIN, MAX); or a part that could not be read may have filtered the rows.',
  example: {
    bad: `select paid_on, sum(amount) as revenue
from {{ ref('payments') }}
group by paid_on`,
    good: `select paid_on, currency, sum(amount) as revenue
from {{ ref('payments') }}
group by paid_on, currency`,
    files: EXAMPLE_TYPES,
  },
  *check(context) {
    if (!readsTypes(context)) return;
    for (const { input, call, groups } of callsIn(context)) {
      const scope = context.facts.over(input);
      const subject = subjectOf(call);
      const domain = combines(call) ? domainSeenBy(call, scope) : undefined;
      if (!subject || !domain || scope.input.obscured) continue;
      if (groups.flat().some((key) => inputsTo(key, scope).unread)) continue;
      const values = groups.map((keys) => keys.map((key) => scope.of(key).value));
      const field = domain.fields.find((each) =>
        values.some((group) => varies(each, scope.facts.dependencies, group)),
      );
      if (!field) continue;
      const name = nameIn(subject, scope);
      const unit = quoted(field.column ?? field.name);
      yield {
        at: call.column,
        about: [call.name, name, field.name],
        message:
          `${call.name.toUpperCase()} combines ${quoted(name)} across different values of ${unit}: ` +
          `it is ${quoted(domain.names[0] ?? '')}, and nothing fixes its ${field.name} within a ` +
          `${'over' in call ? 'partition' : 'group'}.`,
        related: [declarationOf({ name, domain })],
      };
    }
  },
});

interface GroupedCall {
  readonly input: Relation;
  readonly call: Measure;
  /** One for each grouping set. */
  readonly groups: readonly (readonly Expression[])[];
}

function callsIn({ relations }: RuleContext): GroupedCall[] {
  return relations.flatMap((relation): GroupedCall[] => {
    if (relation.kind === 'window') {
      const { input, calls } = relation;
      return calls.map((call) => ({ input, call, groups: [call.over.partition] }));
    }
    if (relation.kind === 'pivot' && !relation.openGroups) {
      const keys = relation.groups.map(({ source }): Expression => ({
        kind: 'column',
        column: source,
        span: source.span,
      }));
      return relation.cells.map((call) => ({ input: relation.input, call, groups: [keys] }));
    }
    if (relation.kind !== 'aggregate' || relation.openKeys) return [];
    const keys = relation.keys.map(({ expression }) => expression);
    const groups = relation.sets?.map((set) => set.flatMap((index) => keys[index] ?? [])) ?? [keys];
    return relation.measures.map((call) => ({ input: relation.input, call, groups }));
  });
}
