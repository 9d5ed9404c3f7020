import { attached } from '../../facts/attached';
import { cardinalityOf } from '../../facts/cardinality';
import { proofOf } from '../../facts/declared';
import { closure } from '../../facts/dependencies';
import { listed, quoted, sameSite } from '../../facts/evidence';
import type { ManyMatches, Repetition } from '../../facts/facts';
import { columnFinder } from '../../facts/names';
import type { Join, Relation } from '../../plan/plan';
import { nameOf } from '../../plan/relation-name';
import {
  defineRule,
  evidenceOf,
  relationsOf,
  type Fix,
  type Related,
  type RuleContext,
} from '../rule';
import { forgottenColumns } from './forgotten';
import { overcountsIn } from './overcounts';
import { isOnlyProbed } from './probing';
import { partOfTestedKey } from './tested-key';
import { keyEvidence, overcountText, severityOf, whyRepeated } from './wording';

export const joinFanout = defineRule({
  name: 'join_fanout',
  severity: 'error',
  summary: "A join repeats one side's rows, and that makes a result wrong.",
  why:
    'A row that matches several rows of the other side comes out once for each. That does damage ' +
    'when an aggregate then adds up its values, when a tested key stops being unique, when the ' +
    'join leaves out a key column that both sides have, or when the other side is only there to ' +
    'test for a match. Join on the whole key, aggregate the other side first, or use EXISTS. It ' +
    'is an error where the join binds part of a declared key, or leaves out a date or a data ' +
    'source. It is a warning where the join only misses a key, or a test would catch it. It is a ' +
    'hint where the key is a wide or unfounded grouping, most of whose columns may only describe ' +
    'the others, or where what is joined on probably settles the rest: `visit_id` its `visit_group`, ' +
    'an id outside the key a number or a code in it, the hash of an order its transaction, `pool_id` its ' +
    '`pool_name`. So it is where only the tag of a UNION is left out, and the join is on the ' +
    "table's own id or the other side has no `_dbt_source_relation` to join on.",
  quiet:
    'No key is known; the join covers one, once constants and dependencies are counted; a range ' +
    'or a flag such as `is_current` narrows the match; only a partition column is left out, ' +
    'or a `year_id` beside the year, or the time of a block beside its number, ' +
    'or the time and transaction of another event of the same id; ' +
    'the column that is left out is filled in from the match; ' +
    'only the many side is summed; MIN, MAX, DISTINCT or a ' +
    '`row_number() = 1` pick follows; or the model just lists one-to-many.',
  example: {
    bad: `select o.customer_id, sum(o.total) as revenue, sum(i.quantity) as units
from {{ ref('orders') }} as o
join {{ ref('order_items') }} as i on i.order_id = o.order_id
group by o.customer_id`,
    good: `with items as (
  select order_id, sum(quantity) as units from {{ ref('order_items') }} group by order_id
)
select o.customer_id, sum(o.total) as revenue, sum(items.units) as units
from {{ ref('orders') }} as o
join items on items.order_id = o.order_id
group by o.customer_id`,
  },
  yieldsTo: [
    'self_comparison',
    'join_condition_misses_table',
    'snapshot_temporal_filter_missing',
    'range_boundary',
    'join_key_type_mismatch',
  ],
  *check(context) {
    for (const join of relationsOf(context, 'join')) {
      const harms = [...harmsOf(join, context)];
      const harm = harms.find(({ match }) => severityOf(match) !== 'info') ?? harms[0];
      const about = [nameOf(join.left), nameOf(join.right)];
      if (!harm) {
        const partial = partOfTestedKey(join, context);
        if (partial) yield { at: join, about, ...partial };
        continue;
      }
      const { repetition, match, says, related, fixes } = harm;
      yield {
        at: join,
        about,
        severity: harm.tested && severityOf(match) === 'error' ? 'warning' : severityOf(match),
        message: `${says}: ${whyRepeated({ side: repetition.side, match })}.`,
        related: [...related, ...keyEvidence(match)],
        fixes,
      };
    }
  },
});

interface Harm {
  readonly repetition: Repetition;
  readonly match: ManyMatches;
  readonly says: string;
  readonly related: readonly Related[];
  readonly fixes?: readonly Fix[];
  /** A test would catch it, so it has probably not happened yet. */
  readonly tested?: true;
}

/** The most telling first. */
function* harmsOf(join: Join, context: RuleContext): Generator<Harm> {
  const { facts } = context;
  const known = facts.join(join);
  if (known.left.count !== 'many' && known.right.count !== 'many') return;
  const site = facts.siteOf(join);
  const forgotten = (repetition: Repetition, match: ManyMatches) =>
    forgottenColumns(join, repetition, match, context);

  for (const overcount of overcountsIn(context)) {
    const { call, name, repetition } = overcount;
    const match = sameSite(repetition.site, site) ? matchOf(join, repetition, context) : undefined;
    if (!match) continue;
    const related = [
      { at: call.column, message: `The aggregate that reads the repeated ${quoted(name)}` },
    ];
    yield {
      repetition,
      match,
      says: overcountText(overcount),
      related,
      fixes: forgotten(repetition, match)?.fixes,
    };
  }

  const shown = shownRepetitions(context).filter((each) => sameSite(each.site, site));
  for (const repetition of new Map(shown.map((each) => [each.lookedUp, each])).values()) {
    const match = matchOf(join, repetition, context);
    if (!match) continue;
    const left = forgotten(repetition, match);
    if (left) {
      const says = `The join leaves out ${listed(left.names)}, which both sides have`;
      yield { repetition, match, says, related: [], fixes: left.fixes };
    }
    // Anything but a parent joined to its children may well be one to one.
    const parentToChild = match.counted ?? (match.oneToMany && (match.bindsPart || match.foreign));
    if (repetition.lookedUp || match.proof.loose || !parentToChild) continue;
    yield* brokenKeys(repetition, match, context);
    if (isOnlyProbed(join, context)) {
      yield {
        repetition,
        match,
        says: `Rows are duplicated, though ${quoted(match.side)} is only tested for a match`,
        related: [],
      };
    }
  }
}

const shownRepetitions = attached(({ output }: RuleContext) => {
  const shown: Repetition[] = [];
  for (const { repetitions } of output.columns) shown.push(...repetitions);
  return shown;
});

/** For a comma join, the WHERE says how the sides are linked. Nothing links a true cross join. */
function matchOf(
  join: Join,
  { match, lookedUp }: Repetition,
  context: RuleContext,
): ManyMatches | undefined {
  if (!match.crossed) return match;
  const { facts } = context;
  const reads = (input: Relation): boolean =>
    input === join || (input.kind === 'join' && reads(input.left));
  const where = relationsOf(context, 'filter').find(({ input }) => reads(input));
  if (!where) return undefined;
  const sides = { left: facts.at(join.left), right: facts.at(join.right) };
  const linked = cardinalityOf(
    join,
    { ...sides, matched: facts.at(where), condition: where.condition, scope: facts.over(where) },
    facts.siteOf(join),
  );
  const again = lookedUp ? linked.left : linked.right;
  return again.count === 'many' && !again.crossed ? again : undefined;
}

/** The tested keys that are made only of values of the repeated side. */
function* brokenKeys(
  repetition: Repetition,
  match: ManyMatches,
  { output, properties, node }: RuleContext,
): Generator<Harm> {
  const find = columnFinder(output.columns);
  for (const assertion of properties.assertions) {
    if (assertion.kind !== 'unique' || assertion.where !== undefined) continue;
    const repeated = closure(output.dependencies, [repetition.stated]);
    if (!assertion.columns.every((name) => repeated.has(find(name)?.value ?? -1))) continue;
    const related = evidenceOf(proofOf(assertion, { node: node.id, label: node.label }).steps);
    yield {
      repetition,
      match,
      says: `${listed(assertion.columns)} is tested as unique, and can repeat`,
      related,
      tested: true,
    };
  }
}
