import { feedMeaning } from './families/feed-meaning';
import { practiceException } from './families/practice-exception';
import { rowExplanation } from './families/row-explanation';
import { STRUCTURE_FAMILIES } from './families/structure';
import { TEXT_FAMILIES } from './families/text';
import type { Family } from './family';

/** Each comes after those that it needs. */
export const FAMILIES: readonly Family[] = [
  ...STRUCTURE_FAMILIES,
  ...TEXT_FAMILIES,
  practiceException,
  feedMeaning,
  rowExplanation,
];

/** Whether a finding rests on the family, or on one that needs its answers. */
export function isRestedOn(family: Family): boolean {
  return family.rules.length > 0 || familiesLedTo(family).length > 0;
}

/** The families that need its answers, and that a finding rests on. */
export function familiesLedTo({ name }: Family): Family[] {
  return FAMILIES.filter((each) => each.after?.includes(name) && isRestedOn(each));
}
