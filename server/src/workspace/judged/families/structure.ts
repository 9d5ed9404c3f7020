import type { Family } from '../family';

export const STRUCTURE_FAMILIES: readonly Family[] = [];
