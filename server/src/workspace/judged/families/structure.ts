import type { Family } from '../family';
import { columnRole } from './column-role';
import { edgeGrain } from './edge-grain';
import { keyMembership } from './key-membership';
import { nullMeaning } from './null-meaning';
import { predicateIntent } from './predicate-intent';

export const STRUCTURE_FAMILIES: readonly Family[] = [
  keyMembership,
  columnRole,
  nullMeaning,
  predicateIntent,
  edgeGrain,
];
