import { counted } from '../../../shared/src/counted';
import type { JudgePlan } from '../../../shared/src/judge-requests';

/** What someone needs to know before they let questions leave the editor. */
export function consentText(plan: JudgePlan): { question: string; detail: string } {
  const { questions, provider, baseUrl, model, keyFrom, estimate, cap, notes } = plan;
  const more = plan.families.some(({ provisional }) => provisional);
  const paragraphs = [
    'Sent: names of models and columns, pieces of SQL, and sentences from descriptions and ' +
      `comments. No rows.${more ? ' Answers may give rise to more questions.' : ''}`,
    `To: ${model} (${provider}), with ${keyFrom ? `the key from ${keyFrom}` : 'no key'}.`,
    `Cost: about ${estimate}. It stops before ${cap}.`,
    ...notes,
    'Set judge.enabled in grainline.yml to stop being asked.',
  ];
  return {
    question: `Send ${counted(questions, 'question')} to ${baseUrl}?`,
    detail: paragraphs.join('\n\n'),
  };
}

export function nothingToAsk({ cached }: JudgePlan): string {
  return cached > 0
    ? `Nothing new to ask: ${counted(cached, 'answer')} stored, and still fresh.`
    : 'There is nothing to ask here.';
}
