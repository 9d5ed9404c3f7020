import { quoted } from '../../facts/evidence';
import { NONE, type ColumnFacts, type Normalisation } from '../../facts/facts';
import { nameOfValue } from '../groupings';
import { defineRule, relationsOf } from '../rule';
import { scopeOf } from './occurrences';
import { equalitiesOf } from './sides';

export const joinKeyNormalisedOnOneSide = defineRule({
  name: 'join_key_normalised_on_one_side',
  severity: 'info',
  summary: 'A join applies LOWER, UPPER or TRIM to one side of a key only.',
  why:
    'A value of the other side that has a capital or a stray space can never match, even one ' +
    'that was spelled exactly alike before. Treat both sides in the same way.',
  quiet:
    'The other side was treated alike, in this model or upstream, or its values are known and ' +
    'need no treatment.',
  example: {
    bad: `select c.customer_id, e.event_name
from {{ ref('customers') }} as c
join {{ ref('events') }} as e on lower(c.email) = e.event_name`,
    good: `select c.customer_id, e.event_name
from {{ ref('customers') }} as c
join {{ ref('events') }} as e on lower(c.email) = lower(e.event_name)`,
  },
  *check(context) {
    for (const join of relationsOf(context, 'join')) {
      for (const { conjunct, left, right } of equalitiesOf(join, context.facts)) {
        const scope = scopeOf(join, context);
        for (const [treated, other] of [
          [left, right],
          [right, left],
        ] as const) {
          const { traits, lineage } = scope.of(treated);
          const step =
            lineage.change && traits.normalised?.find((each) => lacks(scope.of(other), each));
          if (!step) continue;
          const [name, otherName] = [nameOfValue(treated), nameOfValue(other)];
          yield {
            at: conjunct,
            about: [name, otherName],
            message: `${step.toUpperCase()} is applied to ${quoted(name)} and not to ${quoted(otherName)} on the other side, so a value there with ${STEPS[step].spoiltBy} never matches.`,
            fixes:
              other.kind !== 'column' || join.written !== 'on'
                ? []
                : [
                    {
                      title: `Apply ${step.toUpperCase()} to both sides`,
                      edits: [{ span: other.span, parts: [`${step}(`, other.span, ')'] }],
                    },
                  ],
          };
          break;
        }
      }
    }
  },
});

const STEPS: Record<Normalisation, { spoiltBy: string; apply: (text: string) => string }> = {
  lower: { spoiltBy: 'a capital', apply: (text) => text.toLowerCase() },
  upper: { spoiltBy: 'a small letter', apply: (text) => text.toUpperCase() },
  trim: { spoiltBy: 'a space at either end', apply: (text) => text.trim() },
};

function lacks({ traits, set, lineage }: ColumnFacts, step: Normalisation): boolean {
  if ((traits.normalised ?? NONE).includes(step) || !lineage.complete) return false;
  return !set?.members.every((member) => STEPS[step].apply(member) === member);
}
