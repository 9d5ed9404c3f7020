import { listed } from '../../facts/evidence';
import { defineRule, evidenceOf } from '../rule';
import { finerGrain } from './finer-grain';
import { configSite, incrementalOf, keyNames } from './merge-key';

const example = (key: string) => `{{ config(
    materialized='incremental', incremental_strategy='merge', unique_key=${key}
) }}
select customer_id, ordered_on, sum(total) as spend
from {{ ref('orders') }}
group by customer_id, ordered_on`;

export const incrementalKeyNotUnique = defineRule({
  name: 'incremental_key_not_unique',
  severity: 'error',
  summary: 'The `unique_key` of a merge is only a part of the grain that the SQL produces.',
  why:
    'Several new rows match one stored row. Some engines fail the merge; others overwrite rows ' +
    'with one another. Put the whole grain in `unique_key`, or aggregate the other columns away. ' +
    'It is only a hint when the other columns are named like attributes of the key, or come from ' +
    'a wide GROUP BY, a DISTINCT, a UNION, a join, or a table that is joined on a constant.',
  quiet:
    'The key is known to determine the other columns; the strategy replaces all rows of a key ' +
    '(`delete+insert`, `insert_overwrite`); or a later filter may keep one row of each key.',
  yieldsTo: ['join_fanout'],
  example: { bad: example(`'customer_id'`), good: example(`['customer_id', 'ordered_on']`) },
  *check(context) {
    const storage = incrementalOf(context);
    if (storage?.strategy !== 'merge' || storage.uniqueKey.length === 0) return;
    const key = keyNames(storage);
    const finer = finerGrain(key, context);
    if (!finer) return;
    yield {
      at: configSite(context, 'unique_key'),
      about: key,
      causes: finer.causes,
      ...(finer.reading !== 'dimensions' && { severity: 'info' }),
      message:
        `The merge matches rows on ${listed(key)}, but the SQL gives one row per ` +
        `${listed(finer.grain)}. Rows that differ only in ${listed(finer.rest)} overwrite one ` +
        'another, or make the merge fail.',
      related: evidenceOf(finer.proof.steps),
    };
  },
});
