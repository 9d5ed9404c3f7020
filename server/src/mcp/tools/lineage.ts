import * as z from 'zod';
import { counted } from '../../../../shared/src/counted';
import type { ReportColumn, TraceHop } from '../../../../shared/src/report';
import { withAncestors } from '../../workspace/graph';
import { traceOf } from '../../workspace/lineage/trace';
import { firstOf, fitted } from '../answer';
import { unreadAmong, unreadText } from '../gaps';
import { columnOfSubject, readDownstream, subjectOf } from '../subjects';
import { defineTool, MODEL, PROJECT } from '../tool';

const MAX_HOPS = 25;

export const lineage = defineTool({
  name: 'lineage',
  title: 'Trace a column',
  description:
    "Follows a column of a dbt model up to its sources and down to the columns made from it, nearest first, with what changes the value at each step and its file and line. Use it to learn where a value or a NULL comes from. Without a column, it lists the model's ancestors and descendants.",
  input: z.object({
    model: MODEL,
    column: z.string().optional().describe('One of its output columns'),
    direction: z.enum(['upstream', 'downstream', 'both']).default('both'),
    project: PROJECT,
  }),
  *answer(session, { direction, ...asked }) {
    const subject = subjectOf(session, asked);
    const { analysis } = subject.project;
    const { project, graph } = analysis;
    const { id, label } = subject.node;
    const descendants = yield* readDownstream(analysis, id);
    const ancestors = withAncestors(project, [id]);
    const labels = (ids: readonly string[]) =>
      ids.flatMap((each) => project.node(each)?.label ?? []);
    const answer = (upstream: readonly string[], downstream: readonly string[]) => {
      const listed = (heading: string, lines: readonly string[]) => [
        `${heading}:${lines.length === 0 ? ' none' : ''}`,
        ...firstOf(
          lines,
          direction === 'both' ? MAX_HOPS : 2 * MAX_HOPS,
          (line) => `  ${line}`,
          (more) => `  … ${counted(more, 'further step')} left out; ask about one of the above`,
        ),
      ];
      const [up, down] = [direction !== 'downstream', direction !== 'upstream'];
      const involved = [id, ...(up ? ancestors : []), ...(down ? descendants : [])];
      return [
        ...(up ? listed('Upstream', upstream) : []),
        ...(down ? listed('Downstream', downstream) : []),
        ...unreadText(unreadAmong(session, analysis, involved)),
      ];
    };

    if (asked.column === undefined) {
      const steps = (
        ids: Iterable<string>,
        arrow: string,
        next: (id: string) => readonly string[],
      ) =>
        [...ids]
          .filter((each) => next(each).length > 0)
          .map((each) => `${labels([each]).join()} ${arrow} ${fitted(labels(next(each)))}`);
      return [
        `Lineage of ${label}`,
        ...answer(
          steps(ancestors, '<-', (each) => project.parents(each)),
          steps([id, ...descendants], '->', (each) => graph.children(each)),
        ),
      ];
    }

    const column = columnOfSubject(subject, asked.column);
    const trace = traceOf(analysis, column, () => true);
    const where = ({ path, range }: TraceHop) =>
      path && range ? ` (${session.pathOf(`${project.root}/${path}`)}:${range.start.line})` : '';
    const causes = new Set<string>();
    // A cause of NULL passes down the chain, and is told where it starts.
    const upstream = trace.upstream.toReversed().map((hop) => {
      const { sources, nullCause } = hop;
      const from = sources.length > 0 ? ` <- ${fitted(sources.map(dotted))}` : '';
      const isNew = nullCause !== undefined && causes.size < causes.add(nullCause).size;
      const why = isNew ? `; can be NULL because of ${nullCause}` : '';
      return `${dotted(hop)} ${howText(hop)}${from}${where(hop)}${why}`;
    });
    const downstream = trace.downstream.flatMap((hop, index) => {
      const uses = [
        hop.readers.length > 0 && `-> ${fitted(hop.readers.map(dotted))}`,
        hop.shapesRowsOf.length > 0 &&
          `joined, filtered or grouped on in ${fitted(hop.shapesRowsOf)}`,
      ].filter(Boolean);
      const how = index > 0 && hop.by !== undefined ? ` ${howText(hop)}${where(hop)}` : '';
      return uses.length > 0 || how ? `${dotted(hop)}${how} ${uses.join('; ')}`.trimEnd() : [];
    });
    return [`Lineage of ${dotted(column)}`, ...answer(upstream.toReversed(), downstream)];
  },
});

function dotted({ relation, column }: ReportColumn): string {
  return `${relation}.${column}`;
}

function howText({ kind, provenance, by, traced }: TraceHop): string {
  if (!provenance) return kind === 'model' || kind === 'snapshot' ? '[not traced]' : `[${kind}]`;
  const did = provenance.replace('_', ' ') + (by === undefined ? '' : ` by ${by}`);
  return `[${did}${traced ? '' : ', traced in part'}]`;
}
