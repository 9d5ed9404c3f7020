import { keysOfSummary } from '../../server/src/facts/keys';
import { proofOfNeverNull } from '../../server/src/facts/nullability';
import { openBuilt, quote } from './built';
import type { Row } from './table';

/**
 * Checks the keys and not-nulls that rest on SQL alone. One that rests on a test is refuted
 * whenever that test fails, which says nothing of the analysis.
 */
export async function refuteWithRows(root: string): Promise<Row> {
  const { analysis, models, nodes, query } = await openBuilt(root);
  const counts = { built: 0, filled: 0, keys: 0, notNulls: 0, refuted: 0 };
  for (const { id } of models) {
    const { compiled_code: sql, relation_name: relation } = nodes[id] ?? {};
    const table = relation ?? `(${sql}\n)`;
    const own = analysis.model(id)?.own;
    const size = own && (await query(`select count(*) from ${table}`));
    if (!own || !size) continue;
    counts.built += 1;
    if (Number(size.getRows()[0][0]) === 0) continue;
    counts.filled += 1;

    const refute = async (kind: 'keys' | 'notNulls', claim: string, counterexample: string) => {
      const found = await query(`${counterexample} limit 1`);
      if (found) counts[kind] += 1;
      if (found?.getRows().length) counts.refuted += 1;
      if (!found || found.getRows().length > 0)
        console.error(`${id}: ${claim} ${found ? 'is refuted' : 'could not be checked'}`);
    };
    for (const { columns, ignoresNulls, proof } of keysOfSummary(own)) {
      if (proof.origin !== 'derived') continue;
      const names = columns.map(({ name }) => quote(name));
      const where = ignoresNulls
        ? `where ${names.map((name) => `${name} is not null`).join(' and ')}`
        : '';
      await refute(
        'keys',
        `the key ${names.join()}`,
        `select 1 from ${table} ${where} group by ${names.join() || '()'} having count(*) > 1`,
      );
    }
    for (const { name, nullability } of own.columns) {
      if (proofOfNeverNull(nullability)?.origin !== 'derived') continue;
      await refute(
        'notNulls',
        `not-null ${name}`,
        `select 1 from ${table} where ${quote(name)} is null`,
      );
    }
  }
  return {
    Project: analysis.project.name(),
    Built: counts.built,
    'With rows': counts.filled,
    'Keys checked': counts.keys,
    'Not-nulls checked': counts.notNulls,
    Refuted: counts.refuted,
  };
}
