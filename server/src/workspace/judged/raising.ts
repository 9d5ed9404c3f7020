import type { Node } from '../../project/node';
import { FAMILIES } from './families';
import type { JudgedRaise } from './family';
import type { Judged } from './judged';

/**
 * What the families raise on a node. An answer that a person disagreed with still raises its own
 * finding, so that the dismissal shows and can be undone, but no other finding rests on it.
 */
export function judgedRaises(node: Node, { context, trusted }: Judged): JudgedRaise[] {
  return FAMILIES.flatMap((family) => {
    const judgments = family.raise ? context.judgments(node, family.name) : [];
    return judgments.length > 0 ? [...(family.raise?.(node, judgments, trusted) ?? [])] : [];
  });
}
