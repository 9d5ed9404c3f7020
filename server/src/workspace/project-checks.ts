import type { NodeId } from '../project/node';
import { migrationBreaksReader } from '../rules/contracts/migration-breaks-reader';
import { unversionedBreakingChange } from '../rules/contracts/unversioned-breaking-change';
import type { CheckClass } from './check-class';
import type { Comparison } from './comparison';
import { contractClasses } from './contract-checks/classes';
import { isWanted } from './contract-checks/faults';
import { unversionedChanges } from './contract-checks/unversioned';
import type { Finding, Findings } from './findings';
import { checkMigrations } from './migrations/check';

export interface ProjectChecks {
  readonly findings: readonly Finding[];
  /** Worked out when it is read. */
  readonly classes: readonly CheckClass[];
}

/**
 * The findings that read more than a model and its parents. They run after every model is read.
 * Each node's share is memoised, so asking again costs only what an edit disturbed.
 */
export function checkWholeProject(
  findings: Findings,
  comparison?: Comparison,
  only?: ReadonlySet<NodeId>,
): ProjectChecks {
  const { analysis } = findings;
  const isMeant = (id: NodeId) => only?.has(id) ?? true;
  const nodes = analysis.project.nodes().filter(({ id, own }) => own && isMeant(id));
  const migrations = isWanted(migrationBreaksReader.name, analysis)
    ? checkMigrations(analysis)
    : { raised: [], classes: [] };
  const breaks =
    comparison && isWanted(unversionedBreakingChange.name, analysis)
      ? comparison
          .suspects()
          .filter(isMeant)
          .flatMap((id) => unversionedChanges(id, comparison) ?? [])
      : [];
  return {
    findings: [
      ...nodes.flatMap(({ id }) => findings.late(id)),
      ...[...breaks, ...migrations.raised.filter(({ node }) => isMeant(node.id))].flatMap(
        ({ node, raised }) => findings.settle(node, raised),
      ),
    ],
    get classes() {
      return [...contractClasses(nodes, analysis, comparison !== undefined), ...migrations.classes];
    },
  };
}
