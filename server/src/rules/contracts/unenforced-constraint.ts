import { columnsOf } from '../../facts/declared';
import { listed } from '../../facts/evidence';
import type { Assertion } from '../../project/node';
import type { DialectName } from '../../sql/dialects';
import { defineRule } from '../rule';

/** The warehouses that accept a key constraint and never check it. */
export const KEYS_AS_METADATA: Partial<Record<DialectName, string>> = {
  bigquery: 'BigQuery',
  databricks: 'Databricks',
  redshift: 'Redshift',
  snowflake: 'Snowflake',
  trino: 'Trino',
};

const MODEL = `select order_id from {{ ref('payments') }}`;
const properties = (more: string) => ({
  'models/example.yml': `models:
  - name: example
    config: { contract: { enforced: true } }
    columns:
      - name: order_id
        data_type: integer
        constraints: [{ type: primary_key }]
${more}`,
});

export const unenforcedConstraint = defineRule({
  name: 'unenforced_constraint',
  severity: 'info',
  summary: 'A key constraint is only metadata on this warehouse, and no test stands behind it.',
  why:
    'Cloud warehouses do not check primary, unique or foreign keys, so duplicates and orphans load ' +
    'without complaint, and an optimiser that trusts the key can return wrong rows. Add a ' +
    '`unique` or `relationships` test.',
  quiet:
    'On Postgres and DuckDB, where keys are real; when the warehouse is not known; or when a ' +
    'test covers the key or a part of it.',
  example: {
    bad: MODEL,
    good: MODEL,
    dialect: 'snowflake',
    files: properties(''),
    mendedFiles: properties('        data_tests: [unique]\n'),
  },
  *check({ branch, node, engine, properties: { assertions } }) {
    const warehouse = KEYS_AS_METADATA[engine.dialect.name];
    if (branch !== 'full' || warehouse === undefined) return;
    for (const key of assertions.filter(isKeyConstraint)) {
      if (assertions.some((test) => covers(test, key))) continue;
      const columns = columnsOf(key);
      const [harm, test] =
        key.kind === 'relationship'
          ? ['a value with no match', 'relationships']
          : ['a duplicate', columns.length > 1 ? 'unique_combination_of_columns' : 'unique'];
      yield {
        at: { node: node.id, kind: 'yaml', at: key.at },
        about: [key.name, ...columns],
        message: `${warehouse} does not enforce this \`${key.name}\` on ${listed(columns)}, so ${harm} would go unnoticed. Add a \`${test}\` test.`,
      };
    }
  },
});

export function isKeyConstraint({ by, kind }: Assertion): boolean {
  return by === 'constraint' && (kind === 'unique' || kind === 'relationship');
}

function covers(test: Assertion, key: Assertion): boolean {
  if (test.by !== 'test' || test.kind !== key.kind) return false;
  const columns = columnsOf(key).map((name) => name.toLowerCase());
  return columnsOf(test).every((name) => columns.includes(name.toLowerCase()));
}
