import type { Family } from '../family';

export const TEXT_FAMILIES: readonly Family[] = [];
