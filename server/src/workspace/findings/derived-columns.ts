import type { Host } from '../../project/host';
import type { NodeId } from '../../project/node';
import type { Project } from '../../project/project';
import { shapeOf } from '../../rules/contracts/stars';
import { hasSql, readModel, type Parents } from '../model';

/** They store what the query gives. A project's own materialization may add columns. */
const FAITHFUL: readonly unknown[] = [
  'view',
  'table',
  'incremental',
  'ephemeral',
  'snapshot',
  'seed',
  'materialized_view',
  'dynamic_table',
];
const ADDS_COLUMNS =
  /(?:add|rename)[\s_]+col|\badd\s+(?!constraint|primary|foreign|unique|search)/i;

/**
 * Tells whether all of a node's columns follow from SQL and seeds' headers. A catalog also closes
 * a list, but may be older than the code. A first answer reads models again, so ask only on suspicion.
 */
export function derivedColumnsTest(
  project: Project,
  parents: Parents,
  host: Host,
): (id: NodeId) => boolean {
  const isDerived = host.memo(workOut, { reentered: () => false });

  function workOut(id: NodeId): boolean {
    const node = project.node(id);
    if (!node || !(hasSql(node) || node.language === 'csv')) return false;
    const config = project.config(id);
    const hooks = JSON.stringify(config.post_hook ?? []);
    if (!FAITHFUL.includes(config.materialized) || ADDS_COLUMNS.test(hooks)) return false;
    if (!hasSql(node)) return project.properties(id).physicalColumns !== undefined;

    const model = readModel(node, project, parents);
    if ('reason' in model || model.gap || model.summary.open) return false;
    const [{ plan, rendered }] = model.branches;
    const { scans, exact } = shapeOf(plan.root);
    // A macro can write out a parent's list, as a star would.
    const mayAsk =
      rendered.calls.some(({ kind }) => kind === 'macro') ||
      /get_columns_in_relation/.test(project.text(id) ?? '');
    const asked = mayAsk ? project.parents(id).filter(restsOnCatalog) : [];
    return (
      exact &&
      scans.every((scan) => scan.node !== undefined && isDerived(scan.node)) &&
      asked.length === 0
    );
  }

  const restsOnCatalog = (id: NodeId) => parents(id)?.summary.open === false && !isDerived(id);
  return isDerived;
}
