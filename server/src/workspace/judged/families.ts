import { STRUCTURE_FAMILIES } from './families/structure';
import { TEXT_FAMILIES } from './families/text';
import type { Family } from './family';

/** Each comes after those that it needs. */
export const FAMILIES: readonly Family[] = [...STRUCTURE_FAMILIES, ...TEXT_FAMILIES];
