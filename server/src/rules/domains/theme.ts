import type { Rule } from '../rule';
import { aggregationNotWellTyped } from './aggregation-not-well-typed';
import { domainTypeContradiction } from './domain-type-contradiction';
import { joinKeyTypeMismatch } from './join-key-type-mismatch';

export const DOMAIN_RULES: readonly Rule[] = [
  aggregationNotWellTyped,
  domainTypeContradiction,
  joinKeyTypeMismatch,
];
