import { listed, quoted } from '../../facts/evidence';
import { isDefaultSchema } from '../../migrations/operation';
import type { TableState } from '../../migrations/replay';
import { asText } from '../../project/data';
import type { Node } from '../../project/node';
import type { Analysis } from '../analysis';
import type { DbtNames } from './dbt-names';
import type { History } from './histories';
import { isDamaged, stateIn } from './losses';

export interface SourceMatches {
  /** The sources that are tables which migrations have damaged. */
  readonly matched: ReadonlyMap<Node, readonly TableState[]>;
  /** For each table that could be any of several sources, a sentence that says so. */
  readonly doubts: readonly string[];
}

/** A source of this many tables, of which an application has only one, is another system's. */
const MANY_TABLES = 4;

/** Decides which source each damaged table is. See docs/migrations.md. */
export function matchSources(
  analysis: Analysis,
  names: DbtNames,
  histories: readonly History[],
): SourceMatches {
  const { project } = analysis;
  const sources = project.nodes().flatMap((node) => {
    const { schema, identifier } = node.kind === 'source' ? project.config(node.id) : {};
    const name = asText(identifier)?.replace(/["`]/g, '');
    return name === undefined ? [] : [{ node, name, schema: asText(schema) }];
  });
  type Source = (typeof sources)[number];
  const columnsOf = ({ node }: Source) => [
    ...new Set(
      [...names.inYaml(node.id, ''), ...names.inModels(node.id)].map(({ column }) =>
        column.toLowerCase(),
      ),
    ),
  ];
  const stateOf = (history: History, { node, name, schema }: Source) => {
    // A schema that is only the source's name says where dbt looks, not where the table came from.
    const isWritten = project.configAt(node.id, 'schema') !== undefined && schema !== undefined;
    const bare = isWritten ? undefined : stateIn(history, { name });
    return (
      stateIn(history, { name, schema: schema ?? node.sourceName }) ??
      (bare && isDefaultSchema(bare.table.schema) ? bare : undefined)
    );
  };

  const doubts: string[] = [];
  const states = new Map<Node, TableState[]>();
  const damaged = new Set(
    histories.flatMap(({ tables }) =>
      [...tables].flatMap(([name, all]) => (all.some(isDamaged) ? name : [])),
    ),
  );
  for (const history of histories) {
    const candidates = new Map<TableState, Source[]>();
    for (const source of sources.filter(({ name }) => damaged.has(name.toLowerCase()))) {
      const state = stateOf(history, source);
      if (state) candidates.set(state, [...(candidates.get(state) ?? []), source]);
    }
    for (const [state, all] of candidates) {
      const scored = all.flatMap((source) => {
        if (
          state.table.schema?.toLowerCase() === source.schema?.toLowerCase() &&
          source.schema !== undefined
        )
          return [{ source, score: Infinity }];
        const group = sources.filter(({ node }) => node.sourceName === source.node.sourceName);
        const shared = group.filter(({ name }) =>
          histories.some(({ tables }) => tables.has(name.toLowerCase())),
        ).length;
        // Loaders add columns of their own, such as `_fivetran_synced`.
        const columns = columnsOf(source).filter((column) => !column.startsWith('_'));
        const foreign = columns.filter(
          (column) => state.complete && !state.seen.has(column),
        ).length;
        const isStranger =
          group.length >= MANY_TABLES && history.tables.size >= MANY_TABLES && shared === 1;
        if (isStranger || (foreign > 1 && foreign * 2 >= columns.length)) return [];
        return [
          { source, score: shared - 1 - foreign + Number(isDefaultSchema(source.schema ?? '')) },
        ];
      });
      const best = scored.filter(
        ({ score }) => score === Math.max(...scored.map((each) => each.score)),
      );
      if (
        new Set(best.map(({ source }) => source.schema?.toLowerCase() ?? source.node.id)).size > 1
      ) {
        const labels = listed(best.map(({ source }) => source.node.label));
        if (isDamaged(state))
          doubts.push(`${quoted(state.table.name)} could be any of the sources ${labels}`);
        continue;
      }
      for (const { source } of best)
        states.set(source.node, [...(states.get(source.node) ?? []), state]);
    }
  }
  return { matched: new Map([...states].filter(([, all]) => all.some(isDamaged))), doubts };
}
