import type { Check } from '../check';

export const INFO_SCHEMA_CHECKS: readonly Check[] = [];
