import { z } from 'zod';
import { asText } from '../../project/data';
import type { Check } from '../check';
import { isSet } from '../shapes/config';
import { described } from '../shapes/description';
import { named } from '../shapes/names';
import { atConfig } from '../shapes/places';
import { withMetaKeys, withTags } from '../shapes/required';
import { row } from '../shapes/shape';
import { oneOf } from '../shapes/wording';

export const SNAPSHOT_CHECKS: readonly Check[] = [
  row('SN001', 'check_snapshot_description_populated', described('snapshot')),
  row('SN002', 'check_snapshot_has_meta_keys', withMetaKeys('snapshot')),
  row('SN003', 'check_snapshot_has_tags', withTags('snapshot')),
  row('SN004', 'check_snapshot_has_unique_key', {
    summary: 'Each snapshot has a `unique_key`.',
    on: 'snapshot',
    parameters: z.object({}),
    breachRestsOn: ['config'],
    check: ({ label, config }) =>
      isSet(config.unique_key) ? [] : [{ message: `\`${label}\` has no \`unique_key\`.` }],
  }),
  row('SN005', 'check_snapshot_names', named('snapshot')),
  row('SN006', 'check_snapshot_strategy', {
    summary: 'Each snapshot has one of certain strategies, and the config that it needs.',
    on: 'snapshot',
    parameters: z.object({
      allowed_strategies: z.array(z.string()).default(['check', 'timestamp']),
    }),
    restsOn: ['config'],
    *check(snapshot, { allowed_strategies: allowed }, context) {
      const strategy = asText(snapshot.config.strategy) ?? '';
      const needed = NEEDED_BY_STRATEGY.get(strategy);
      const breach = (rule: string) => ({
        message: `\`${snapshot.label}\` has ${strategy ? `the strategy \`${strategy}\`` : 'no strategy'}, ${rule}.`,
        ...atConfig(snapshot, 'strategy', context),
      });
      if (!allowed.includes(strategy)) yield breach(`and must have ${oneOf(allowed)}`);
      else if (needed && !isSet(snapshot.config[needed])) yield breach(`so it needs \`${needed}\``);
    },
  }),
];

const NEEDED_BY_STRATEGY = new Map([
  ['timestamp', 'updated_at'],
  ['check', 'check_cols'],
]);
