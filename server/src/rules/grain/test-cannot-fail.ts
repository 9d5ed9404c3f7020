import { listed, quoted, type Proof, type Site } from '../../facts/evidence';
import type { SummaryColumn } from '../../facts/facts';
import { proveKey } from '../../facts/keys';
import { columnFinder } from '../../facts/names';
import { proofOfNeverNull } from '../../facts/nullability';
import { defineRule, evidenceOf, type Report, type RuleContext } from '../rule';
import { exampleTest, testsOf, type Test } from './tests';

export const testCannotFail = defineRule({
  name: 'test_cannot_fail',
  severity: 'info',
  summary: "A test asserts something that the model's own SQL makes true of any data.",
  why:
    'It costs a query on every build and says nothing about the data. Test the value before it is ' +
    'defaulted or grouped, or keep the test knowingly, as a guard against later edits.',
  quiet:
    'The fact rests on another test or on a parent model, which this test then guards; or it does ' +
    'not hold on both branches of an incremental model, or across its runs.',
  example: {
    bad: `select order_id, coalesce(coupon, 'none') as coupon from {{ ref('orders') }}`,
    good: `select order_id, coupon from {{ ref('orders') }}`,
    files: exampleTest('coupon', 'not_null'),
  },
  *check(context) {
    const { model, properties, storage } = context;
    if (!model.complete || properties.assertions.length === 0 || storage.kind === 'snapshot')
      return;
    const find = columnFinder(model.table.columns);

    for (const test of testsOf(context, 'not_null')) {
      const column = find(test.column);
      const proof = column && proofOfNeverNull(column.nullability);
      if (!proof || !isOwn(proof, column, context) || isInherited(proof, column, context)) continue;
      yield report(test, column, proof, 'is never NULL');
    }

    for (const test of testsOf(context, 'unique')) {
      const column = test.columns.length === 1 ? test.columns.map(find)[0] : undefined;
      const proof = column && proveKey(model.table, [column], { ignoringNulls: test.ignoresNulls });
      if (!proof || !isOwn(proof, column, context)) continue;
      if (proof.steps.some(({ site }) => makesASoleKey(site, context)))
        yield report(test, column, proof, 'is different on every row');
    }

    for (const test of testsOf(context, 'accepted_values')) {
      const column = find(test.column);
      const set = column?.set;
      if (!set || set.members.length === 0 || !isOwn(set.proof, column, context)) continue;
      const accepted = new Set(test.values.map(String));
      if (set.members.every((member) => accepted.has(member)))
        yield report(test, column, set.proof, `has no value but ${listed(set.members)}`);
    }
  },
});

function report(
  test: Test<'not_null' | 'unique' | 'accepted_values'>,
  { name, lineage, site }: SummaryColumn,
  { steps }: Proof,
  fact: string,
): Report {
  const definition = lineage.change?.site ?? site;
  return {
    at: test.site,
    about: [test.kind, name],
    message:
      `The SQL makes sure that ${quoted(name)} ${fact}, so no data can fail this test. ` +
      'It is worth keeping only as a guard against later edits.',
    related:
      steps.length > 0 || !definition
        ? evidenceOf(steps)
        : [{ at: definition, message: `Where ${quoted(name)} is made` }],
  };
}

/** A proof with no steps follows from an expression, which may be a parent's. */
function isOwn({ origin, steps }: Proof, column: SummaryColumn, { node }: RuleContext): boolean {
  if (origin !== 'derived' || steps.some(({ site }) => site.node !== node.id)) return false;
  return steps.length > 0 || column.lineage.change !== undefined;
}

/** A cast of a parent's COALESCE is never NULL thanks to the parent. */
function isInherited({ steps }: Proof, { lineage }: SummaryColumn, { parent }: RuleContext) {
  if (steps.length > 0 || lineage.provenance !== 'computed') return false;
  return lineage.sources.some(({ node, column }) => {
    const source = node && columnFinder(parent(node)?.summary.columns ?? [])(column);
    return source && proofOfNeverNull(source.nullability)?.origin === 'derived';
  });
}

/** A GROUP BY of one key, or a row number over all rows. */
function makesASoleKey(site: Site, { plan }: RuleContext): boolean {
  if (!('id' in site) || site.branch !== 'full') return false;
  if (site.kind === 'relation') {
    const relation = plan.relations[site.id];
    return relation?.kind === 'aggregate' && relation.keys.length === 1;
  }
  return plan.relations.some(
    (relation) =>
      relation.kind === 'window' &&
      relation.calls.some(
        ({ column, name, over }) =>
          column.id === site.id && name === 'row_number' && over.partition.length === 0,
      ),
  );
}
