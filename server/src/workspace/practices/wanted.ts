import type { PracticeClass } from '../../../../shared/src/practices-report';
import type { Settings } from '../../project/settings';
import { PRACTICE_TEXTS } from '../../rules/practices/theme';

/** Whether `grainline.yml` turns any practice on, or any of one class, for `check` and the editor. */
export function wantsPractices(settings: Settings, only?: PracticeClass): boolean {
  const fits = (given: PracticeClass) => (only ?? given) === given;
  return (
    settings.practices.some(fits) ||
    PRACTICE_TEXTS.some((text) => fits(text.class) && isTurnedOn(text.name, settings))
  );
}

/** By an entry of its own under `rules`. */
export function isTurnedOn(rule: string, { rules }: Settings): boolean {
  return (rules[rule]?.severity ?? 'off') !== 'off';
}

export function isPractice(rule: string): boolean {
  return PRACTICE_TEXTS.some(({ name }) => name === rule);
}
