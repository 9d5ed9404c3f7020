import type { Family } from '../family';
import { predicateIntent } from './predicate-intent';

export const STRUCTURE_FAMILIES: readonly Family[] = [predicateIntent];
