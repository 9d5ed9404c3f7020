import type { Claims } from '../claim';
import { aggregationNotWellTyped } from './aggregation-not-well-typed';
import { andOrPrecedence } from './and-or-precedence';
import { crossModelFanout } from './cross-model-fanout';
import { joinConditionMissesTable } from './join-condition-misses-table';
import { joinFanout } from './join-fanout';
import { notInNullableSubquery } from './not-in-nullable-subquery';
import { nullArithmetic } from './null-arithmetic';
import { nullGroupAfterOuterJoin } from './null-group-after-outer-join';
import { nullUnsafeComparison } from './null-unsafe-comparison';
import { nullsSortFirst } from './nulls-sort-first';
import { selfComparison } from './self-comparison';
import { snapshotTemporalFilterMissing } from './snapshot-temporal-filter-missing';
import { unionColumnOrder } from './union-column-order';
import { whereOnOuterJoinedNullable } from './where-on-outer-joined-nullable';
import { windowTies } from './window-ties';

/** The rules whose findings are shown on rows, by name. */
export const CHECKS: ReadonlyMap<string, Claims> = new Map([
  ['aggregation_not_well_typed', aggregationNotWellTyped],
  ['and_or_precedence', andOrPrecedence],
  ['cross_model_fanout', crossModelFanout],
  ['join_condition_misses_table', joinConditionMissesTable],
  ['join_fanout', joinFanout],
  ['non_unique_window_order_keys', windowTies],
  ['not_in_nullable_subquery', notInNullableSubquery],
  ['null_arithmetic', nullArithmetic],
  ['null_group_after_outer_join', nullGroupAfterOuterJoin],
  ['null_unsafe_comparison', nullUnsafeComparison],
  ['nulls_sort_first', nullsSortFirst],
  ['self_comparison', selfComparison],
  ['snapshot_temporal_filter_missing', snapshotTemporalFilterMissing],
  ['union_column_order', unionColumnOrder],
  ['unordered_ranking_window', windowTies],
  ['where_on_outer_joined_nullable', whereOnOuterJoinedNullable],
]);
