import type { NodeId } from '../../project/node';
import { migrationBreaksReader } from '../../rules/contracts/migration-breaks-reader';
import { unversionedBreakingChange } from '../../rules/contracts/unversioned-breaking-change';
import type { Analysis } from '../analysis';
import type { CheckClass } from './check-class';
import type { Comparison } from '../comparison/comparison';
import { contractClasses } from '../contract-checks/classes';
import { isWanted } from '../contract-checks/faults';
import { Publication } from '../contract-checks/publication';
import { unversionedChanges } from '../contract-checks/unversioned';
import { gapOfFault, type CoverageGap } from '../coverage';
import type { Finding, Findings } from './findings';
import { checkMigrations } from '../migrations/check';
import { checkPractices } from '../practices/opted-in';
import { attemptEach, failedChecks } from './rule-failures';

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
  const suspects =
    comparison && isWanted(unversionedBreakingChange.name, analysis)
      ? comparison
          .suspects()
          .filter(isMeant)
          .flatMap((id) => analysis.project.node(id) ?? comparison.baseline.project.node(id) ?? [])
      : [];
  const breaks = attemptEach(
    'versions',
    suspects,
    analysis,
    ({ id }) => comparison && unversionedChanges(id, comparison),
  );
  const practices = checkPractices(findings, only);
  return {
    findings: [
      ...nodes.flatMap(({ id }) => findings.late(id)),
      ...[...breaks, ...migrations.raised.filter(({ node }) => isMeant(node.id))].flatMap(
        ({ node, raised }) => findings.settle(node, raised),
      ),
      ...practices.findings,
    ],
    get classes() {
      return [
        ...contractClasses(nodes, analysis, comparison !== undefined),
        ...migrations.classes,
        ...practices.classes,
      ];
    },
  };
}

/** The checks that threw, and the broken files that are no model's. Ask once the checks have run. */
export function otherGaps(findings: Findings): CoverageGap[] {
  const { analysis } = findings;
  const faults = [
    ...analysis.project.faults(),
    ...findings.storedFaults(),
    ...Publication.of(analysis).dataContracts().faults,
  ];
  return [...failedChecks(analysis), ...faults.map(gapOfFault)];
}

/** Some nodes, with the sources and seeds that they read: a selection answers for those too. */
export function withRawParents({ project }: Analysis, ids: readonly NodeId[]): Set<NodeId> {
  const isRaw = (id: NodeId) => ['source', 'seed'].includes(project.node(id)?.kind ?? '');
  return new Set(ids.flatMap((id) => [id, ...project.parents(id).filter(isRaw)]));
}
