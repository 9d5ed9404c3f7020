import { familyOf } from '../../facts/data-types';
import { quoted } from '../../facts/evidence';
import type { ColumnFacts, ParentColumn } from '../../facts/facts';
import { isNamedAsTime, wordsOf } from '../../facts/names';
import { conjunctsOf } from '../../plan/walk';
import { nameOfValue } from '../groupings';
import { defineRule, relationsOf } from '../rule';
import { lowerBoundOf, momentOf } from './time-bounds';

/** Such a time is given when the row arrives or changes, so late rows still come after it. */
const LOAD_WORD =
  /^(load|ingest|sync|etl|elt|insert|receiv|updat|modif|chang|extrac|snapshot|added|batch|process|import|dbt|fivetran|airbyte|sdc|collector|upload|run|refresh)/;

const example = (bound: string) => `{{ config(materialized='incremental', unique_key='order_id') }}
select order_id, ordered_on, total from {{ ref('orders') }}
{% if is_incremental() %}
where ordered_on > (select ${bound} from {{ this }})
{% endif %}`;

export const incrementalFilterWithoutLookback = defineRule({
  name: 'incremental_filter_without_lookback',
  severity: 'info',
  summary: 'An incremental run reads only events after the newest one stored.',
  why:
    'A row that arrives late has an event time at or before the stored maximum, so no later run ' +
    'selects it. Subtract a lookback and merge on a key, or filter on the time of loading.',
  quiet: 'Something is subtracted, or the column is named as a load or update time, or is no time.',
  example: { bad: example('max(ordered_on)'), good: example('max(ordered_on) - interval 3 day') },
  *check(context) {
    const { branch, plan, facts, node } = context;
    if (branch !== 'incremental') return;
    if (!relationsOf(context, 'scan').some((scan) => scan.node === node.id)) return;
    for (const filter of relationsOf(context, 'filter')) {
      for (const condition of conjunctsOf(filter.condition)) {
        const lower = lowerBoundOf(condition);
        const moment = lower?.strict ? momentOf(lower.bound, plan) : undefined;
        if (!lower || moment?.anchor !== 'maximum' || moment.before > 0) continue;
        const scope = facts.over(filter.input);
        const { sources } = scope.of(lower.bound).lineage;
        if (!sources.some((source) => source.node === node.id)) continue;
        const name = nameOfValue(lower.value);
        if (!isEventTime(name, scope.of(lower.value), sources)) continue;
        yield {
          at: condition,
          about: [name],
          message:
            `A row that arrives late, with its ${quoted(name)} at or before the newest one ` +
            'stored, is never loaded.',
        };
      }
    }
  },
});

function isEventTime(
  name: string,
  { lineage, type }: ColumnFacts,
  stored: readonly ParentColumn[],
): boolean {
  const words = [name, ...[...lineage.sources, ...stored].map(({ column }) => column)].flatMap(
    wordsOf,
  );
  if (words.some((word) => LOAD_WORD.test(word))) return false;
  const temporal = ['date', 'timestamp'].includes(familyOf(type) ?? '');
  return temporal || isNamedAsTime(name);
}
