import type { Rule } from '../rule';
import { limitWithoutDeterministicOrder } from './limit-without-deterministic-order';
import { nonDeterministicFunction } from './non-deterministic-function';
import { nonUniqueAggregateOrderKeys } from './non-unique-aggregate-order-keys';
import { nonUniqueWindowOrderKeys } from './non-unique-window-order-keys';
import { unorderedAggregate } from './unordered-aggregate';
import { unorderedRankingWindow } from './unordered-ranking-window';
import { windowAfterWhere } from './window-after-where';
import { windowPartitionMissesKey } from './window-partition-misses-key';

export const REPRODUCIBILITY_RULES: readonly Rule[] = [
  unorderedRankingWindow,
  nonUniqueWindowOrderKeys,
  windowPartitionMissesKey,
  unorderedAggregate,
  nonUniqueAggregateOrderKeys,
  limitWithoutDeterministicOrder,
  nonDeterministicFunction,
  windowAfterWhere,
];
