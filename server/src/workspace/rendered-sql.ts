import { withEphemerals } from '../project/context/ephemeral';
import type { Fault, Node } from '../project/node';
import { HOLE } from '../text/span';
import type { Analysis } from './analysis';

/** A node's full-refresh SQL as `dbt compile` writes it, with a comment in place of each hole. */
export function renderedSql(analysis: Analysis, node: Node): string | Fault {
  const { project } = analysis;
  analysis.digest(node.id);
  const rendering = project.render(node.id);
  if (rendering.fault) return rendering.fault;
  const [{ text, holes }] = rendering.branches;
  const sql = withEphemerals(project, node.id) ?? text;
  // The model's own holes come last, after those of the ephemeral models written before it.
  const pieces = sql.split(HOLE);
  const first = pieces.length - 1 - holes.length;
  return pieces.reduce((all, piece, index) => {
    const reason = holes[index - 1 - first]?.reason ?? 'part of an ephemeral model';
    return `${all}/* unknown: ${reason.replaceAll(/[*'\r\n]/g, '')} */${piece}`;
  });
}
