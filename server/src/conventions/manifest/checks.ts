import type { Check } from '../check';

export const MANIFEST_CHECKS: readonly Check[] = [];
