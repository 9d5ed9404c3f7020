import {
  explanationIn,
  isDismissed,
  isVerdict,
  type QueueItem,
  type Verdict,
} from '../../../../shared/src/review';
import type { Outcome, Step } from './deck';

export function nameOf({ rule, family, model }: QueueItem): string {
  return `${rule ?? family ?? 'An item'} in ${model}`;
}

const DONE: Readonly<Record<Verdict | 'skip', string>> = {
  agree: 'Agreed with',
  disagree: 'Disagreed with',
  unclear: 'Unsure of',
  skip: 'Skipped',
};

export function outcomeText(outcome: Outcome): string {
  switch (outcome.kind) {
    case 'refused':
      return `Not recorded: ${outcome.why}`;
    case 'did':
      if (outcome.step.did !== 'skip' && !isVerdict(outcome.step.did))
        return `Explained a row of ${outcome.step.item.model} as ${explanationIn(outcome.step.did) ?? ''}.`;
      return dismisses(outcome.step)
        ? `Dismissed ${nameOf(outcome.step.item)} for the team.`
        : `${DONE[outcome.step.did]} ${nameOf(outcome.step.item)}.`;
    case 'undid':
    case 'withdrew':
      if (outcome.step.did === 'skip') return `Back to ${nameOf(outcome.step.item)}.`;
      return dismisses(outcome.step)
        ? `Restored ${nameOf(outcome.step.item)}.`
        : `Withdrew the verdict on ${nameOf(outcome.step.item)}.`;
  }
}

function dismisses({ item, did }: Step): boolean {
  return did !== 'skip' && isDismissed({ ...item, ruling: did });
}
