import type { Node } from '../../project/node';
import { shortHash } from '../short-hash';
import type { Ask, Family, FamilyContext, Posed, Question } from './family';

export interface PosedAsk extends Ask {
  readonly family: Family;
  readonly questions: readonly Posed[];
}

/** A family's questions on a node, each named by what it is about and by all that is sent. */
export function pose(general: Family, node: Node, context: FamilyContext): PosedAsk[] {
  const settings = () => context.analysis.project.settings();
  // Every request is made of what this returns, whichever command sends it.
  if (general.sendsRows && !settings().judge.send_rows) return [];
  const family = general.optionsUnder
    ? { ...general, options: general.optionsUnder(settings()) }
    : general;
  const { name, version, type, options } = family;
  const seen = new Map<string, number>();
  return [...family.ask(node, context)]
    .filter(({ questions }) => questions.length > 0)
    .map(({ state, questions }) => {
      const shared = JSON.stringify([name, version, type, options, state]);
      const posed = questions.map((question): Posed => {
        const first = subjectOf(family, node, question);
        const occurrence = (seen.get(first) ?? 0) + 1;
        seen.set(first, occurrence);
        const subject = occurrence === 1 ? first : subjectOf(family, node, question, occurrence);
        const stateHash = shortHash(`${shared}\n${question.instructions}`);
        return { ...question, family, node, subject, stateHash };
      });
      return { family, state, questions: posed };
    });
}

export function subjectOf(family: Family, node: Node, { about }: Question, occurrence = 1): string {
  return shortHash([family.name, node.label, ...about, occurrence].join('\n').toLowerCase());
}
