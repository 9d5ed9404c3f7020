import * as z from 'zod';
import { counted } from '../../../../shared/src/counted';
import type { NodeId } from '../../project/node';
import type { Analysis } from '../../workspace/analysis';
import { readersOf, type ColumnName } from '../../workspace/lineage/lineage';
import { BlastRadius } from '../../workspace/lineage/reach';
import { firstOf, fitted } from '../answer';
import { unreadAmong, unreadText } from '../gaps';
import { columnOfSubject, readDownstream, subjectOf } from '../subjects';
import { defineTool, MODEL, PROJECT } from '../tool';

const MAX_READERS = 25;
const USE_WIDTH = 90;

export const blastRadius = defineTool({
  name: 'blast_radius',
  title: 'See whom a change would hit',
  description:
    "Who depends on a dbt model, or on one of its columns: each direct reader and how it uses it (aggregates, joins on, filters by), and how many models, columns and exposures lie beyond. Call it before you rename, drop or redefine a column, or change a model's grain or filter.",
  input: z.object({
    model: MODEL,
    column: z.string().optional().describe('Only the users of this column'),
    project: PROJECT,
  }),
  *answer(session, asked) {
    const subject = subjectOf(session, asked);
    const { analysis } = subject.project;
    const { id, label } = subject.node;
    const descendants = yield* readDownstream(analysis, id);
    const column = asked.column === undefined ? undefined : columnOfSubject(subject, asked.column);
    const radius = new BlastRadius(analysis, [id]);
    const reach = column ? radius.ofColumn(column) : radius.ofModel(id);
    const readers = (column ? usersOfColumn(analysis, column) : usersOfModel(analysis, id)).sort(
      (a, b) => Number(b.aggregates) - Number(a.aggregates),
    );
    const extent = [
      counted(reach.models, 'model'),
      `${counted(reach.columns, 'column')} made from it`,
      reach.rowModels > 0 && `the rows of ${counted(reach.rowModels, 'model')}`,
      counted(reach.exposures.length, 'exposure'),
    ];
    const readerLine = ({ node, uses }: Reader) => {
      const reader = analysis.project.node(node);
      const how = uses.filter(Boolean).join('; ') || 'names no column that could be traced';
      return reader ? `  ${reader.label} (${session.pathOf(reader.file)}): ${how}` : [];
    };
    return [
      `${label}${column ? `.${column.column}` : ''} reaches ${extent.filter(Boolean).join(', ')}.`,
      ...(reach.exposures.length > 0 ? [`Exposures: ${fitted(reach.exposures)}`] : []),
      readers.length > 0 ? 'Direct readers:' : 'No model of this project is known to read it.',
      ...firstOf(
        readers,
        MAX_READERS,
        readerLine,
        (more) => `  … ${counted(more, 'reader')} left out`,
      ),
      'Readers outside the project are seen only if they are declared as exposures.',
      ...unreadText(unreadAmong(session, analysis, [id, ...descendants])),
    ];
  },
});

interface Reader {
  readonly node: NodeId;
  readonly aggregates: boolean;
  readonly uses: readonly (string | false)[];
}

function usersOfColumn(analysis: Analysis, column: ColumnName): Reader[] {
  return readersOf(analysis, column).map(({ node, columns, shapesRows, aggregates }) => ({
    node,
    aggregates,
    uses: [
      aggregates && 'aggregates it',
      shapesRows && 'joins, filters, groups or orders by it',
      using(
        'makes',
        columns.map((each) => each.column),
      ),
    ],
  }));
}

function usersOfModel(analysis: Analysis, id: NodeId): Reader[] {
  return analysis.graph.children(id).map((node) => {
    const edge = analysis.digest(node).edges.find((each) => each.node === id);
    if (!edge) return { node, aggregates: false, uses: [] };
    const passed = [...edge.carried, ...edge.transformed].filter(
      (it) => !edge.aggregated.includes(it),
    );
    return {
      node,
      aggregates: edge.aggregated.length > 0,
      uses: [
        using('aggregates', edge.aggregated),
        using('joins on', edge.joinedOn),
        using('filters, groups or orders by', edge.shapesRows),
        using('outputs', passed),
      ],
    };
  });
}

function using(how: string, columns: readonly string[]): string | false {
  return columns.length > 0 && `${how} ${fitted(columns, ', ', USE_WIDTH)}`;
}
