import { equatedOn, passingOf } from '../../facts/passing';
import type { Join, Relation } from '../../plan/plan';
import type { Node } from '../../project/node';
import { crossModelFanout } from '../../rules/fanout/cross-model-fanout';
import { joinFanout } from '../../rules/fanout/join-fanout';
import type { Analysis } from '../../workspace/analysis';
import type { Finding } from '../../workspace/findings/findings';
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

/** What a model that adds up rows joins on, where nothing says how many rows match. */
export function keysBehindSums(analysis: Analysis, { id }: Node): Key[] {
  const [branch] = analysis.model(id)?.branches ?? [];
  const adds = (relation: Relation) =>
    relation.kind === 'aggregate' && relation.measures.some(({ name }) => name === 'sum');
  if (!branch?.relations.some(adds)) return [];
  return branch.relations.flatMap((join) => {
    if (join.kind !== 'join' || (join.type !== 'inner' && join.type !== 'left')) return [];
    // Duplicates in the whole table say nothing of a part of it.
    const isWhole =
      passingOf(join.right)?.filtered === false && equatedOn(join.condition, join.right).only;
    return isWhole && branch.facts.join(join).right.count === 'unknown'
      ? keyOfSide(analysis, join, join.right)
      : [];
  });
}

function keysOfJoin(analysis: Analysis, join: Join, { facts }: AnalysedBranch): Key[] {
  const matches = facts.join(join);
  const many = (['right', 'left'] as const).filter((side) => matches[side].count === 'many');
  return (many.length > 0 ? many : (['right'] as const)).flatMap((side) =>
    keyOfSide(analysis, join, join[side]),
  );
}

function keyOfSide(analysis: Analysis, { condition }: Join, side: Relation): Key[] {
  const passing = passingOf(side);
  const id = passing?.scan.node;
  const node = id === undefined ? undefined : analysis.project.node(id);
  const columns = equatedOn(condition, side).columns.map((column) => passing?.sourceOf(column));
  if (!node || columns.length === 0 || !columns.every((each) => each !== undefined)) return [];
  return [
    keyOn(
      analysis,
      node,
      columns.map(({ name, quoted = false }) => ({ name, quoted })),
    ),
  ];
}
