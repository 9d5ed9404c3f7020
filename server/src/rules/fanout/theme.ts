import type { Rule } from '../rule';
import { crossModelFanout } from './cross-model-fanout';
import { joinFanout } from './join-fanout';

export const FANOUT_RULES: readonly Rule[] = [joinFanout, crossModelFanout];
