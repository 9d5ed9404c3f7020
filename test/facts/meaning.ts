import { liveRepetitions } from '../../server/src/facts/repetition';
import { inventoryOf } from '../../server/src/workspace/inventory';
import { projectWith } from '../support/project';
import { generateModel, type Parent } from './generate/queries';
import { Random } from './generate/random';
import { filesOfSeeds, generateSeeds } from './generate/seeds';

export const MODELS_PER_PROJECT = 6;

/** One random project in one of its spellings, with all that is said of each model as lines. */
export function meaningsOf(seed: number, spelling: number) {
  const [meanings, spellings] = [new Random(seed).fork(), new Random(seed + 2 ** 24 * spelling)];
  const seeds = generateSeeds(meanings);
  const files = filesOfSeeds(seeds);
  const parents: Parent[] = [...seeds];
  const models = Array.from({ length: MODELS_PER_PROJECT }, (_, index) => {
    const model = generateModel(`model_${index}`, parents, meanings.fork(), spellings.fork(), {
      selectsMerged: true,
    });
    files[`models/${model.name}.sql`] = model.sql;
    parents.push(model);
    return model;
  });

  const { analysis, findings, node } = projectWith(files);
  return models.map(({ name, sql }) => {
    const { id } = node(name);
    const summary = analysis.summary(id);
    const { status, keys, columns } = inventoryOf(analysis, node(name));
    const repeated = summary?.columns.filter((each) => liveRepetitions(summary, each).length > 0);
    const facts = [
      status,
      ...keys.map(
        (key) => `key ${key.columns.join()} ${key.origin}${key.ignoresNulls ? ' lax' : ''}`,
      ),
      ...columns.flatMap((column) =>
        [
          `null ${column.nullable}`,
          column.provenance,
          `from ${column.sources
            .map((from) => `${from.relation}.${from.column}`)
            .sort()
            .join()}`,
          `type ${column.type ?? 'unknown'}`,
          `values ${column.values?.toSorted().join() ?? 'unknown'}`,
        ].map((fact) => `${column.name}: ${fact}`),
      ),
      ...(repeated ?? []).map((column) => `${column.name}: repeated`),
    ];
    const found = findings.of(id).map(({ rule, severity }) => `${rule} ${severity}`);
    // A fault in a subquery that is written twice is found twice, and once in a CTE read twice.
    return { sql, facts: facts.sort(), findings: [...new Set(found)].sort() };
  });
}
