import type { Check } from '../check';

export const CATALOG_CHECKS: readonly Check[] = [];
