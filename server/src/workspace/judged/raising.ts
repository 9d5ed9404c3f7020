import type { Node } from '../../project/node';
import { hasSql } from '../model';
import { FAMILIES } from './families';
import type { Family, FamilyContext, JudgedRaise } from './family';
import type { Judged } from './judged';

/**
 * What the families raise on a node. An answer that a person disagreed with still raises its own
 * finding, so that the dismissal shows and can be undone, but no other finding rests on it.
 */
export function judgedRaises(node: Node, { context, trusted }: Judged): JudgedRaise[] {
  return FAMILIES.flatMap((family) => {
    const judgments = family.raise ? judgmentsFor(node, family, context) : [];
    return judgments.length > 0 ? [...(family.raise?.(node, judgments, trusted) ?? [])] : [];
  });
}

/** Findings belong to SQL models, so those on a source or a seed go to its first reader. */
function judgmentsFor(node: Node, family: Family, { analysis, kept, judgments }: FamilyContext) {
  const { project, graph } = analysis;
  const own = judgments(node, family.name);
  if (!family.sendsRows || !hasSql(node) || !project.settings().judge.send_rows) return own;
  const isChecked = (reader: Node | undefined) => reader?.own === true && hasSql(reader);
  const fed = project.parents(node.id).flatMap((id) => {
    const parent = project.node(id);
    if (!parent || hasSql(parent) || kept.samplesOf(id).length === 0) return [];
    const first = graph
      .children(id)
      .toSorted()
      .find((each) => isChecked(project.node(each)));
    return first === node.id ? judgments(parent, family.name) : [];
  });
  return [...own, ...fed];
}
