import type { Claims } from '../claim';
import { aggregationNotWellTyped } from './aggregation-not-well-typed';
import { crossModelFanout } from './cross-model-fanout';
import { joinFanout } from './join-fanout';
import { notInNullableSubquery } from './not-in-nullable-subquery';
import { nullArithmetic } from './null-arithmetic';
import { nullGroupAfterOuterJoin } from './null-group-after-outer-join';
import { nullUnsafeComparison } from './null-unsafe-comparison';
import { selfComparison } from './self-comparison';
import { unionColumnOrder } from './union-column-order';
import { whereOnOuterJoinedNullable } from './where-on-outer-joined-nullable';
import { windowTies } from './window-ties';

/** The rules whose findings are shown on rows, by name. */
export const CHECKS: ReadonlyMap<string, Claims> = new Map([
  ['aggregation_not_well_typed', aggregationNotWellTyped],
  ['cross_model_fanout', crossModelFanout],
  ['join_fanout', joinFanout],
  ['non_unique_window_order_keys', windowTies],
  ['not_in_nullable_subquery', notInNullableSubquery],
  ['null_arithmetic', nullArithmetic],
  ['null_group_after_outer_join', nullGroupAfterOuterJoin],
  ['null_unsafe_comparison', nullUnsafeComparison],
  ['self_comparison', selfComparison],
  ['union_column_order', unionColumnOrder],
  ['unordered_ranking_window', windowTies],
  ['where_on_outer_joined_nullable', whereOnOuterJoinedNullable],
]);
