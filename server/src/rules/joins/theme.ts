import type { Rule } from '../rule';
import { coalesceOnJoinKey } from './coalesce-on-join-key';
import { innerFlattenRowDrop } from './inner-flatten-row-drop';
import { joinConditionMissesTable } from './join-condition-misses-table';
import { joinKeyNormalisedOnOneSide } from './join-key-normalised-on-one-side';
import { joinOnNullableKey } from './join-on-nullable-key';
import { nullGroupAfterOuterJoin } from './null-group-after-outer-join';
import { nullGroupOnNullableKey } from './null-group-on-nullable-key';
import { rangeBoundary } from './range-boundary';
import { selfComparison } from './self-comparison';
import { snapshotTemporalFilterMissing } from './snapshot-temporal-filter-missing';
import { whereOnOuterJoinedNullable } from './where-on-outer-joined-nullable';

export const JOIN_RULES: readonly Rule[] = [
  selfComparison,
  joinConditionMissesTable,
  whereOnOuterJoinedNullable,
  nullGroupAfterOuterJoin,
  snapshotTemporalFilterMissing,
  rangeBoundary,
  coalesceOnJoinKey,
  joinKeyNormalisedOnOneSide,
  joinOnNullableKey,
  nullGroupOnNullableKey,
  innerFlattenRowDrop,
];
