import type { NodeId } from '../project/node';
import type { CheckClass } from './check-class';
import type { Comparison } from './comparison';
import type { Finding, Findings } from './findings';
import { checkMigrations } from './migrations/check';

export interface ProjectChecks {
  readonly findings: readonly Finding[];
  readonly classes: readonly CheckClass[];
}

/** The findings that read more than a model and its parents. They run after every model is read. */
export function checkWholeProject(
  findings: Findings,
  comparison?: Comparison,
  only?: ReadonlySet<NodeId>,
): ProjectChecks {
  void comparison;
  const { raised, classes } = checkMigrations(findings.analysis);
  return {
    findings: raised
      .filter(({ node }) => only?.has(node.id) ?? true)
      .flatMap((each) => findings.settle(each.node, each.raised)),
    classes,
  };
}
