import type { Node } from '../../project/node';
import { shortHash } from '../short-hash';
import type { Ask, Family, FamilyContext, Posed } from './family';

export interface PosedAsk extends Ask {
  readonly family: Family;
  readonly questions: readonly Posed[];
}

/** A family's questions on a node, each named by what it is about and by all that is sent. */
export function pose(family: Family, node: Node, context: FamilyContext): PosedAsk[] {
  const { name, version, type, options } = family;
  const seen = new Map<string, number>();
  return [...family.ask(node, context)]
    .filter(({ questions }) => questions.length > 0)
    .map(({ state, questions }) => {
      const shared = JSON.stringify([name, version, type, options, state]);
      const posed = questions.map((question): Posed => {
        const identity = [name, node.label, ...question.about].join('\n').toLowerCase();
        const occurrence = (seen.get(identity) ?? 0) + 1;
        seen.set(identity, occurrence);
        const subject = shortHash(`${identity}\n${occurrence}`);
        const stateHash = shortHash(`${shared}\n${question.instructions}`);
        return { ...question, family, node, subject, stateHash };
      });
      return { family, state, questions: posed };
    });
}
