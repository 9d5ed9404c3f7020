import { PRACTICE_CLASSES } from '../../../../shared/src/practices-report';
import type { Reach } from '../../../../shared/src/report';
import type { Analysis } from '../analysis';
import { BlastRadius } from '../lineage/reach';
import type { Breach } from './breaches';
import type { PracticeFinding } from './findings';

export interface Ranked extends PracticeFinding {
  readonly reach: Reach;
}

/** By class; within one, a configuration that does not fit and then the furthest-reaching. */
export function ranked(found: readonly PracticeFinding[], analysis: Analysis): Ranked[] {
  const nodesOf = ({ members }: Breach) =>
    members.flatMap(({ kind, id }) => (kind === 'exposure' ? [] : id));
  const radius = new BlastRadius(analysis, [
    ...new Set(found.flatMap(({ breach }) => nodesOf(breach))),
  ]);
  const known = new Map<string, Reach>();
  const reachOf = (breach: Breach): Reach => {
    const nodes = nodesOf(breach);
    if (nodes.length === 0)
      return { columns: 0, models: 0, rowModels: 0, exposures: [breach.subject.name] };
    const reach = known.get(nodes.join()) ?? radius.ofModels(nodes);
    known.set(nodes.join(), reach);
    return reach;
  };
  const rank = ({ basis }: Ranked) => PRACTICE_CLASSES.indexOf(basis.class);
  const size = ({ reach }: Ranked) => reach.models + reach.exposures.length;
  const name = ({ finding }: Ranked) => `${finding.node.label}\n${finding.rule}`;
  return found
    .map((each) => ({ ...each, reach: reachOf(each.breach) }))
    .sort(
      (a, b) =>
        rank(a) - rank(b) ||
        (b.basis.misfits?.length ?? 0) - (a.basis.misfits?.length ?? 0) ||
        size(b) - size(a) ||
        b.reach.columns - a.reach.columns ||
        Number(name(a) > name(b)) - Number(name(a) < name(b)),
    );
}
