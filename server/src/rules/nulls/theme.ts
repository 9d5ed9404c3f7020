import type { Rule } from '../rule';
import { notInNullableSubquery } from './not-in-nullable-subquery';
import { nullArithmetic } from './null-arithmetic';
import { nullUnsafeComparison } from './null-unsafe-comparison';
import { nullsSortFirst } from './nulls-sort-first';
import { surrogateKeyOfNull } from './surrogate-key-of-null';

export const NULL_RULES: readonly Rule[] = [
  notInNullableSubquery,
  nullUnsafeComparison,
  nullArithmetic,
  surrogateKeyOfNull,
  nullsSortFirst,
];
