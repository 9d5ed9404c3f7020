import type { Analysis } from '../../workspace/analysis';
import { columnOf, keyOf, readersOf, type ColumnName } from '../../workspace/lineage/lineage';
import type { Placeholder } from './placeholders';

export interface Aggregate {
  readonly model: string;
  /** Empty if the aggregate reaches no output column, as in a HAVING. */
  readonly columns: readonly string[];
  /** No model on the way computes with the column, filters or joins on it, or names the value. */
  readonly direct: boolean;
}

/** The first aggregates on each path from a column. What is built on those is wrong in turn. */
export function aggregatesReached(
  analysis: Analysis,
  start: ColumnName,
  placeholders: readonly Placeholder[],
): Aggregate[] {
  const { project } = analysis;
  const namesOne = (id: string) => {
    const text = project.render(id).branches?.[0].text.toLowerCase() ?? '';
    return placeholders.some(({ kind, value }) =>
      text.includes(kind === 'text' ? `'${value}'` : value),
    );
  };
  const found = new Map<string, Aggregate>();
  const queue = new Map([[`${keyOf(start)} true`, { name: start, clear: true }]]);
  for (const { name, clear } of queue.values()) {
    for (const { node, columns, shapesRows, aggregates } of readersOf(analysis, name)) {
      const direct = clear && !shapesRows && !namesOne(node);
      const lineageOf = (column: ColumnName) => columnOf(analysis, column)?.lineage;
      const summed = columns.filter(
        (it) => aggregates && lineageOf(it)?.provenance === 'aggregated',
      );
      if (aggregates) {
        const model = project.node(node)?.label ?? node;
        const names = summed.map(({ column }) => column);
        const key = [model, ...names].join('\n');
        if (!found.get(key)?.direct) found.set(key, { model, columns: names, direct });
      }
      for (const column of columns.filter((each) => !summed.includes(each))) {
        const stillClear = direct && lineageOf(column)?.change === undefined;
        queue.set(`${keyOf(column)} ${String(stillClear)}`, { name: column, clear: stillClear });
      }
    }
  }
  return [...found.values()];
}
