import type { Rule } from '../rule';
import { grainContradictsTest } from './grain-contradicts-test';
import { incrementalDuplicates } from './incremental-duplicates';
import { incrementalFilterWithoutLookback } from './incremental-filter-without-lookback';
import { incrementalKeyNotUnique } from './incremental-key-not-unique';
import { narrowRead } from './narrow-read';
import { nullableMergeKey } from './nullable-merge-key';
import { testCannotFail } from './test-cannot-fail';
import { testOutrunsItsSource } from './test-outruns-its-source';

export const GRAIN_RULES: readonly Rule[] = [
  grainContradictsTest,
  incrementalKeyNotUnique,
  incrementalDuplicates,
  nullableMergeKey,
  incrementalFilterWithoutLookback,
  testCannotFail,
  testOutrunsItsSource,
  narrowRead,
];
