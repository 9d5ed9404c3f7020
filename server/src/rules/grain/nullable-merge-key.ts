import { quoted, sameSite } from '../../facts/evidence';
import type { ColumnFacts, NullCause } from '../../facts/facts';
import { columnFinder } from '../../facts/names';
import { knownNullSource } from '../../facts/null-sources';
import { usageOf } from '../../facts/usage';
import { sourcesOf } from '../../plan/live';
import type { Expression } from '../../plan/plan';
import { columnsIn, conjunctsOf, outputOf, partsOf } from '../../plan/walk';
import { asFlag } from '../../project/data';
import { isOrdering } from '../joins/ranges';
import { isHabit } from '../nulls/weak-causes';
import { defineRule, relationsOf, type Branch, type RuleContext, type WholeModel } from '../rule';
import { configSite, incrementalOf, keyNames, matchesByKey } from './merge-key';

/** Their merge compares keys with `<=>`. */
const NULL_SAFE_ADAPTERS = new Set(['databricks']);

const example = (key: string) => `{{ config(
    materialized='incremental', incremental_strategy='merge', unique_key=['order_id', 'refund_id']
) }}
select o.order_id, ${key}, r.amount
from {{ ref('orders') }} as o
left join {{ ref('refunds') }} as r on r.order_id = o.order_id`;

export const nullableMergeKey = defineRule({
  name: 'nullable_merge_key',
  severity: 'error',
  summary: 'A column of an incremental `unique_key` can be NULL.',
  why:
    'NULL equals nothing, so a row with a NULL in its key never finds its stored version, and is ' +
    'inserted again by every run that selects it. Default the column with COALESCE, or merge on ' +
    'a surrogate key. It is only a hint after a safe cast in a parent or on many columns, which is ' +
    'often a habit, after a NULLIF on many columns, after a safe cast of a column that a filter ' +
    'compares with a bound uncast, after a CASE whose branches may cover everything, after a COALESCE of several columns, ' +
    'after a join back to a CTE that the rows were made from, ' +
    'and when the NULL arises beyond the one parent that the column comes from.',
  quiet:
    'A filter removes the NULLs, or a `not_null` test watches for them. A safe cast only turns ' +
    'a time into a date. The merge is null-safe: ' +
    'on Databricks, or with the flag `enable_truthy_nulls_equals_macro` and a key that is not a list.',
  example: { bad: example('r.refund_id'), good: example('coalesce(r.refund_id, 0) as refund_id') },
  *check(context) {
    const storage = incrementalOf(context);
    if (!storage || !matchesByKey(storage) || isNullSafe(context, storage.strategy)) return;
    const { model, properties } = context;
    const find = columnFinder(mergedBranch(model).summary.columns);
    const tested = new Set(
      properties.assertions.flatMap((each) =>
        each.kind === 'not_null' && each.where === undefined ? [find(each.column)] : [],
      ),
    );
    for (const column of keyNames(storage).map(find)) {
      const cause = column && !tested.has(column) ? knownNullSource(column) : undefined;
      if (!column || !cause || isFilteredBySibling(column.name, cause, context)) continue;
      const isHint =
        isHabitualCast(cause, context) ||
        isHabit(cause, context, context.output.columns) ||
        castsWhatIsCompared(cause, context) ||
        mayCoverAllCases(cause, context) ||
        hasAFallback(column.name, context) ||
        joinsBack(cause, context) ||
        isRemote(cause, column, context);
      yield {
        at: configSite(context, 'unique_key'),
        about: [column.name],
        ...(isHint && { severity: 'info' }),
        message:
          `${quoted(column.name)} is part of the \`unique_key\` and can be NULL because of ` +
          `${cause.says}. Such a row never matches its stored version, so it is inserted again ` +
          'by each run that selects it.',
        related: [{ at: cause.site, message: `NULL comes from ${cause.says}` }],
      };
      return;
    }
  },
});

/** The branch whose rows a run merges into the table. */
function mergedBranch({ branches }: WholeModel): Branch {
  return branches.at(-1) ?? branches[0];
}

/** Past a UNION, the facts no longer tie together the columns that one join pads. */
function isFilteredBySibling(name: string, cause: NullCause, { model }: RuleContext): boolean {
  if (cause.kind !== 'padding') return false;
  const branch = mergedBranch(model);
  const isPadded = (column: ColumnFacts | undefined) =>
    column?.nullability.causes.some(({ site }) => sameSite(site, cause.site)) === true;
  return relationsOf(branch, 'filter').some((filter) => {
    const { columns } = branch.facts.at(filter);
    const key = columnFinder([...columns.keys()])(name);
    if (!key || !isPadded(columns.get(key))) return false;
    const before = branch.facts.at(filter.input).columns;
    return conjunctsOf(filter.condition).some(
      (each) =>
        each.kind === 'is' &&
        each.test === 'null' &&
        each.negated &&
        each.operand.kind === 'column' &&
        isPadded(before.get(each.operand.column)),
    );
  });
}

/** A model that casts this many columns safely does so whether or not they can fail. */
const HABITUAL_CASTS = 3;

function isHabitualCast({ kind, site }: NullCause, { node, output }: RuleContext): boolean {
  if (kind !== 'safe_cast') return false;
  const cast = output.columns.filter(({ nullability }) =>
    nullability.causes.some((cause) => cause.kind === kind),
  );
  return site.node !== node.id || cast.length >= HABITUAL_CASTS;
}

/** `where loaded_at > x` has already relied on the column's type, and removed its NULLs. */
function castsWhatIsCompared({ kind, site }: NullCause, { model, node }: RuleContext): boolean {
  if (kind !== 'safe_cast' || site.node !== node.id || site.kind !== 'column') return false;
  const branch = mergedBranch(model);
  const made = relationsOf(branch, 'project')
    .flatMap(({ items }) => items)
    .find(({ column }) => column.id === site.id);
  const [operand, another] = made ? columnsIn(made.expression) : [];
  if (!operand || another) return false;
  const bounds = (test: Expression) =>
    isOrdering(test) &&
    columnsIn(test).includes(operand) &&
    !partsOf(test).some((part) => part.kind === 'cast' && part.safe);
  return relationsOf(branch, 'filter').some(({ condition }) => conjunctsOf(condition).some(bounds));
}

/** The branches of a longer CASE often leave nothing out, as `x >= 0` and `x < 0` do. */
function mayCoverAllCases({ kind, site }: NullCause, { model, node }: RuleContext): boolean {
  if (kind !== 'case') return false;
  if (site.node !== node.id || site.kind !== 'column') return true;
  const { relations } = mergedBranch(model);
  const made = relations
    .flatMap((each) =>
      each.kind === 'project' ? each.items : each.kind === 'aggregate' ? each.keys : [],
    )
    .find(({ column }) => column.id === site.id);
  return !(made ? partsOf(made.expression) : []).some(
    (part) => part.kind === 'case' && !part.otherwise && part.branches.length === 1,
  );
}

/** Whoever takes the key from one column or else another expects one of them to be there. */
function hasAFallback(name: string, { model }: RuleContext): boolean {
  const branch = mergedBranch(model);
  const key = columnFinder(outputOf(branch.plan.root))(name);
  if (!key) return false;
  const usage = usageOf(branch);
  return relationsOf(branch, 'project')
    .flatMap(({ items }) => items)
    .some(
      ({ expression, column }) =>
        expression.kind === 'call' &&
        expression.name === 'coalesce' &&
        expression.arguments.filter((each) => columnsIn(each).length > 0).length > 1 &&
        usage.flowOf(column, ({ role }) => role === 'value' || role === 'group').has(key),
    );
}

/** Rows that were worked out from a list mostly find their entry in it again. */
function joinsBack({ site }: NullCause, { model, node }: RuleContext): boolean {
  const { plan } = mergedBranch(model);
  if (site.node !== node.id || site.kind !== 'relation') return false;
  const join = plan.relations[site.id];
  if (join?.kind !== 'join' || join.type !== 'left' || join.right.kind !== 'cte') return false;
  const { cte } = join.right;
  // A table joined to itself looks for another row, such as a parent.
  if (join.left.kind === 'cte' && join.left.cte === cte) return false;
  const reached = new Set([join.left]);
  for (const relation of reached) for (const source of sourcesOf(relation)) reached.add(source);
  return reached.has(cte.body);
}

/** One left join far upstream would otherwise be an error in each model that descends from it. */
function isRemote({ site }: NullCause, { lineage }: ColumnFacts, { node }: RuleContext): boolean {
  return site.node !== node.id && lineage.sources.some((source) => source.node !== site.node);
}

/** dbt compares a list of keys with a plain `=`, whatever the flag says. */
function isNullSafe({ config, engine, model }: RuleContext, strategy: string): boolean {
  if (strategy === 'merge' && NULL_SAFE_ADAPTERS.has(engine.adapter)) return true;
  const flag = asFlag(model.flags.enable_truthy_nulls_equals_macro);
  return flag === true && typeof config.unique_key === 'string';
}
