import type { Analysis } from '../analysis';
import { FAMILIES } from './families';
import type { Family } from './family';
import { judgedIn } from './judged';

/** How near a family's findings are to being able to fail a build. */
export interface Gate {
  readonly family: string;
  readonly version: number;
  /** The rules that rest on it. With none, verdicts on it open no gate. */
  readonly rules: readonly string[];
  /** How many questions of this version a person has ruled on. */
  readonly verdicts: number;
  /** `gating.min_adjudications`. */
  readonly needed: number;
  readonly earned: boolean;
}

export function gatesOf(analysis: Analysis): Gate[] {
  return FAMILIES.map((family) => gateOf(analysis, family));
}

/** A verdict still counts once its model has changed: it measured the question, not the model. */
export function gateOf(analysis: Analysis, { name, version, rules }: Family): Gate {
  const judged = judgedIn(analysis);
  const ruledOn = judged.verdicts.standing().filter((verdict) => {
    if (verdict.by !== 'human') return false;
    // One that was given on a finding may name no family, but its evidence names the question.
    const question = verdict.family === undefined ? judged.answerTo(verdict.evidence) : verdict;
    return question?.family === name && question.version === version;
  });
  const verdicts = new Set(ruledOn.map(({ subject }) => subject)).size;
  const needed = analysis.project.settings().gating.min_adjudications;
  return { family: name, version, rules, verdicts, needed, earned: verdicts >= needed };
}
