import type { Check } from '../check';

export const RUN_RESULTS_CHECKS: readonly Check[] = [];
