import { z } from 'zod';
import { counted } from '../../../../shared/src/counted';
import { asMap } from '../../project/data';
import type { ModelResource } from '../../project/resources/resource';
import type { Check } from '../check';
import { pattern } from '../pattern';
import { limit } from '../shapes/counts';
import { mismatch } from '../shapes/names';
import { atConfig } from '../shapes/places';
import { row } from '../shapes/shape';

export const MODEL_ACCESS_CHECKS: readonly Check[] = [
  row('MO001', 'check_model_access', {
    summary: 'Each model has a certain access.',
    on: 'model',
    parameters: z.object({ access: z.enum(['private', 'protected', 'public']) }),
    restsOn: ['config'],
    *check(model, { access }, context) {
      if (model.access === access) return;
      const message = `\`${model.label}\` is ${model.access}, and must be ${access}.`;
      yield { message, inYaml: true, ...atConfig(model, 'access', context) };
    },
  }),
  row('MO002', 'check_model_contract_enforced_for_public_model', {
    summary: 'Each public SQL model has an enforced contract.',
    on: 'model',
    parameters: z.object({}),
    restsOn: ['config'],
    *check(model, _, context) {
      if (model.access !== 'public' || !lacksContract(model)) return;
      const message = `\`${model.label}\` is public, so it needs an enforced contract.`;
      yield { message, inYaml: true, ...atConfig(model, 'access', context) };
    },
  }),
  row('MO003', 'check_model_grant_privilege', {
    summary: 'Each privilege that a model grants matches a pattern.',
    on: 'model',
    parameters: z.object({ privilege_pattern: pattern }),
    passRestsOn: ['config'],
    check: (model, { privilege_pattern: permitted }, context) =>
      privilegesOf(model)
        .filter((privilege) => !permitted.matches(privilege))
        .map((privilege) => ({
          message: mismatch(
            `In the grants of \`${model.label}\`, the privilege`,
            privilege,
            permitted,
          ),
          about: [privilege],
          ...atConfig(model, 'grants', context),
        })),
  }),
  row('MO004', 'check_model_grant_privilege_required', {
    summary: 'Each model grants a certain privilege.',
    on: 'model',
    parameters: z.object({ privilege: z.string() }),
    breachRestsOn: ['config'],
    *check(model, { privilege }, context) {
      if (privilegesOf(model).includes(privilege)) return;
      const message = `\`${model.label}\` must grant \`${privilege}\`, and does not.`;
      yield { message, ...atConfig(model, 'grants', context) };
    },
  }),
  row('MO005', 'check_model_has_contracts_enforced', {
    summary: 'Each SQL model has an enforced contract.',
    on: 'model',
    parameters: z.object({}),
    breachRestsOn: ['config'],
    *check(model, _, context) {
      if (!lacksContract(model)) return;
      const message = `\`${model.label}\` has no enforced contract.`;
      yield { message, inYaml: true, ...atConfig(model, 'contract', context) };
    },
  }),
  row('MO006', 'check_model_number_of_grants', {
    summary: 'The number of privileges that a model grants is within limits.',
    on: 'model',
    parameters: z
      .object({
        max_number_of_privileges: limit(100),
        min_number_of_privileges: z.int().min(0).default(0),
      })
      .refine((values) => values.min_number_of_privileges <= values.max_number_of_privileges, {
        error: '`min_number_of_privileges` is above `max_number_of_privileges`',
      }),
    restsOn: ['config'],
    *check(model, { min_number_of_privileges: least, max_number_of_privileges: most }, context) {
      const { length } = privilegesOf(model);
      if (length >= least && length <= most) return;
      const rule = length < least ? `minimum is ${least}` : `limit is ${most}`;
      const message = `\`${model.label}\` grants ${counted(length, 'privilege')}. The ${rule}.`;
      yield { message, ...atConfig(model, 'grants', context) };
    },
  }),
];

/** dbt has no contracts for Python models. */
function lacksContract({ language, contractEnforced }: ModelResource): boolean {
  return language !== 'python' && !contractEnforced;
}

function privilegesOf({ config }: ModelResource): string[] {
  return Object.keys(asMap(config.grants));
}
