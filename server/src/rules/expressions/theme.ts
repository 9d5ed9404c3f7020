import type { Rule } from '../rule';
import { andOrPrecedence } from './and-or-precedence';
import { duckdbFullMatch } from './duckdb-full-match';
import { impossibleComparison } from './impossible-comparison';
import { integerDivision } from './integer-division';
import { ranksByDegrees } from './ranks-by-degrees';
import { swappedAliases } from './swapped-aliases';
import { timestampTypeMixing } from './timestamp-type-mixing';
import { unionColumnOrder } from './union-column-order';

export const EXPRESSION_RULES: readonly Rule[] = [
  unionColumnOrder,
  swappedAliases,
  andOrPrecedence,
  impossibleComparison,
  integerDivision,
  duckdbFullMatch,
  ranksByDegrees,
  timestampTypeMixing,
];
