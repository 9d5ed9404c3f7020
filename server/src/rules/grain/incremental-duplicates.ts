import { bindText } from '../../facts/config-expressions';
import { quoted } from '../../facts/evidence';
import { wordsOf } from '../../facts/names';
import type { Incremental } from '../../facts/storage';
import type { Expression } from '../../plan/plan';
import { columnsIn, conjunctsOf, partsOf } from '../../plan/walk';
import { asList, asMap, asText, asTexts } from '../../project/data';
import type { DataMap } from '../../project/node';
import { defineRule, relationsOf, type Report, type RuleContext } from '../rule';
import { batchReach, isFalse, readsNode } from './batch-reach';
import { configSite, incrementalOf, keyNames, matchesByKey } from './merge-key';
import { isDate, lowerBoundOf, momentOf, readsClock } from './time-bounds';

const APPENDING_WITHOUT_KEY = ['append', 'merge', 'delete+insert'];
const DELETING = new Set(['delete', 'truncate', 'drop', 'overwrite', 'dedupe', 'deduplicate']);

export const incrementalDuplicates = defineRule({
  name: 'incremental_duplicates',
  severity: 'error',
  summary: 'Each incremental run inserts rows that the table already has.',
  why:
    'A model that appends, with no `is_incremental()` filter, adds its whole result on every run; ' +
    '`append` ignores `unique_key`. Likewise `incremental_predicates` hide older stored rows from ' +
    'a merge, so a query that reaches further back inserts them again. Filter the query, merge ' +
    'on a key, or make the predicate at least as wide as the filter.',
  quiet:
    'The strategy replaces partitions (`insert_overwrite`, `microbatch`), a hook may delete rows, ' +
    'the query picks its rows by the clock, or the output has the time or id of the run.',
  example: {
    bad: `{{ config(materialized='incremental', incremental_strategy='append') }}
select payment_id, amount from {{ ref('payments') }}`,
    good: `{{ config(materialized='incremental', incremental_strategy='append') }}
select payment_id, amount from {{ ref('payments') }}
{% if is_incremental() %}
where payment_id > (select max(payment_id) from {{ this }})
{% endif %}`,
  },
  *check(context) {
    const storage = incrementalOf(context);
    if (!storage || !context.model.complete || hookMayDelete(context.config)) return;
    const report = matchesByKey(storage)
      ? hiddenByPredicates(context, storage)
      : appendedWhole(context, storage);
    if (report) yield report;
  },
});

function appendedWhole(context: RuleContext, { strategy, uniqueKey }: Incremental) {
  const { model, plan, node, config } = context;
  if (!APPENDING_WITHOUT_KEY.includes(strategy) || model.branches.length > 1) return undefined;
  // DuckDB can merge on other columns than `unique_key`.
  if (config.merge_on_using_columns !== undefined) return undefined;
  if (readsNode(plan.root, node.id) || differsByRun(context)) return undefined;
  const reason =
    strategy !== 'append'
      ? 'With no `unique_key` this model appends'
      : `This model appends${uniqueKey.length > 0 ? ', which ignores its `unique_key`' : ''}`;
  const stated = config.incremental_strategy !== undefined;
  return {
    at: configSite(context, stated ? 'incremental_strategy' : 'materialized'),
    about: ['append'],
    message: `${reason}, and it has no \`is_incremental()\` filter, so every run adds all of its rows again.`,
  } satisfies Report;
}

/** Whether each run stamps its rows, picks them by the time, or selects none. */
function differsByRun(context: RuleContext): boolean {
  const isStamp = (part: Expression) =>
    isDate(part) || (part.kind === 'literal' && /^[\da-f]{8}-[\da-f-]{27}$/.test(part.value));
  const stamps = (expression: Expression) =>
    columnsIn(expression).length === 0 &&
    (readsClock(expression) || partsOf(expression).some(isStamp));
  const picksADay = (condition: Expression) =>
    condition.kind === 'compare' && condition.operator === '=' && partsOf(condition).some(isDate);
  const picks = (condition: Expression) =>
    readsClock(condition) || picksADay(condition) || isFalse(condition);
  return (
    relationsOf(context, 'project').some(({ items }) =>
      items.some((it) => stamps(it.expression)),
    ) ||
    relationsOf(context, 'filter').some(({ condition }) => conjunctsOf(condition).some(picks)) ||
    relationsOf(context, 'sort').some(({ limit }) => limit?.count === 0)
  );
}

/** Hooks are not rendered, so any macro before the model may be one that deletes. */
function hookMayDelete(config: DataMap): boolean {
  const texts = (key: string) =>
    asList(config[key]).flatMap((hook) => asText(asMap(hook).sql ?? hook) ?? []);
  const [before, after] = [texts('pre_hook'), texts('post_hook')];
  return (
    before.some((text) => /\{\{[^}]*\(/.test(text)) ||
    [...before, ...after].some((text) => wordsOf(text).some((word) => DELETING.has(word)))
  );
}

function hiddenByPredicates(context: RuleContext, storage: Incremental): Report | undefined {
  const { config, model, node } = context;
  const setting = config.predicates === undefined ? 'incremental_predicates' : 'predicates';
  const [full, batch = full] = model.branches;
  const key = keyNames(storage).map((name) => name.toLowerCase());
  for (const predicate of asTexts(config[setting]).flatMap((text) => conditionsIn(text, context))) {
    const lower = lowerBoundOf(predicate);
    const moment = lower && momentOf(lower.bound, batch.plan);
    const column = lower && nameIn(lower.value);
    if (!moment || column === undefined) continue;
    const reach = batchReach(batch, { self: node.id, anchor: moment.anchor, key, full });
    if (reach <= moment.before) continue;
    return {
      at: configSite(context, setting),
      about: ['predicates', column],
      message:
        `This predicate hides stored rows with an older ${quoted(column)}, but ` +
        `${reach === Infinity ? "the query's own rows have no such bound" : 'the query reaches further back'}. ` +
        'An older row finds no match, and is inserted a second time.',
    };
  }
  return undefined;
}

function conditionsIn(text: string, { engine: { dialect } }: RuleContext): readonly Expression[] {
  const bound = bindText(text, { columns: [] }, dialect);
  return bound ? conjunctsOf(bound.expression) : [];
}

/** The predicate is bound against no table, so its column is an unresolved name. */
function nameIn(value: Expression): string | undefined {
  return partsOf(value).find((part) => part.kind === 'unresolved')?.name;
}
