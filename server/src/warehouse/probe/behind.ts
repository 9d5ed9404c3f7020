import { equatedOn, passingOf } from '../../facts/passing';
import type { Join } from '../../plan/plan';
import { crossModelFanout } from '../../rules/fanout/cross-model-fanout';
import { joinFanout } from '../../rules/fanout/join-fanout';
import type { Analysis } from '../../workspace/analysis';
import type { Finding } from '../../workspace/findings';
import type { AnalysedBranch } from '../../workspace/model';
import { keyOn, type Key } from './key';

/**
 * The keys whose count would settle a fan-out: what its join matches on, in each table that may
 * have several matches. None for another finding, or if that side exists only inside the query.
 */
export function keysBehind(analysis: Analysis, { rule, place, related }: Finding): Key[] {
  const upstream = rule === crossModelFanout.name ? related[0]?.place : undefined;
  const at = rule === joinFanout.name ? place : upstream;
  if (!at) return [];
  for (const { id } of analysis.project.nodesIn(at.file)) {
    for (const branch of analysis.model(id)?.branches ?? []) {
      const join = branch.relations.find((each): each is Join => {
        const span = each.kind === 'join' && branch.rendered.map.toSource(each.span);
        return span && span.start === at.start && span.end === at.end;
      });
      if (join) return keysOfJoin(analysis, join, branch);
    }
  }
  return [];
}

function keysOfJoin(analysis: Analysis, join: Join, { facts }: AnalysedBranch): Key[] {
  const matches = facts.join(join);
  const many = (['right', 'left'] as const).filter((side) => matches[side].count === 'many');
  return (many.length > 0 ? many : (['right'] as const)).flatMap((side) => {
    const passing = passingOf(join[side]);
    const node =
      passing?.scan.node === undefined ? undefined : analysis.project.node(passing.scan.node);
    const columns = equatedOn(join.condition, join[side]).columns.map((column) =>
      passing?.sourceOf(column),
    );
    if (!node || columns.length === 0 || !columns.every((each) => each !== undefined)) return [];
    return keyOn(
      analysis,
      node,
      columns.map(({ name, quoted = false }) => ({ name, quoted })),
    );
  });
}
