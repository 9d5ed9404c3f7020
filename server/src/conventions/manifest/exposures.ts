import { z } from 'zod';
import { counted } from '../../../../shared/src/counted';
import { dig } from '../../project/data';
import type { Check } from '../check';
import { isSet, materializationOf } from '../shapes/config';
import { atLeast, atMost, limit } from '../shapes/counts';
import { described } from '../shapes/description';
import { parentModelsOf } from '../shapes/graph';
import { atParent, onPublicModels } from '../shapes/parents';
import { inEntry } from '../shapes/places';
import { lacks, withMetaKeys } from '../shapes/required';
import { doubtAbout, doubtOf, row } from '../shapes/shape';
import { oneOf } from '../shapes/wording';

/** What is built on top of models: exposures and semantic models. */
export const EXPOSURE_CHECKS: readonly Check[] = [
  row('EX001', 'check_exposure_based_on_model', {
    summary: 'The number of nodes that an exposure depends on is within limits.',
    on: 'exposure',
    parameters: z.object({
      maximum_number_of_models: limit(100),
      minimum_number_of_models: limit(1),
    }),
    *check(exposure, { minimum_number_of_models: least, maximum_number_of_models: most }) {
      const tally = { count: exposure.dependsOn.nodes.length, doubt: doubtOf(exposure, 'nodes') };
      const breach = (rule: string) => () => ({
        message: `\`${exposure.label}\` depends on ${counted(tally.count, 'node')}. The ${rule}.`,
        at: inEntry(exposure, 'depends_on'),
      });
      yield* atLeast(least, tally, breach(`minimum is ${least}`));
      yield* atMost(most, tally, breach(`limit is ${most}`));
    },
  }),
  row('EX002', 'check_exposure_based_on_non_public_models', onPublicModels('exposure')),
  row('EX003', 'check_exposure_based_on_view', {
    summary: 'An exposure rests on no view or ephemeral model.',
    on: 'exposure',
    parameters: z.object({
      materializations_to_include: z.array(z.string()).default(['ephemeral', 'view']),
    }),
    passRestsOn: ['nodes'],
    *check(exposure, { materializations_to_include: banned }, context) {
      for (const model of parentModelsOf(exposure, context)) {
        const [doubt, kind] = [doubtAbout(model, 'config'), materializationOf(model)];
        if (doubt) yield doubt;
        else if (banned.includes(kind)) {
          const message = `\`${exposure.label}\` rests on \`${model.label}\`, which is materialized as \`${kind}\`. Its models may not be ${oneOf(banned)}.`;
          yield atParent(exposure, model, message, context);
        }
      }
    },
  }),
  row('EX004', 'check_exposure_description_populated', described('exposure')),
  row('EX005', 'check_exposure_has_meta_keys', withMetaKeys('exposure')),
  row('EX006', 'check_exposure_has_owner', {
    summary: "An exposure's owner has certain fields.",
    on: 'exposure',
    parameters: z.object({ required_fields: z.array(z.string()).default(['email']) }),
    breachRestsOn: ['properties'],
    *check(exposure, { required_fields }) {
      const { label, owner } = exposure;
      const missing = required_fields.filter((field) => !isSet(dig(owner, field)));
      if (!isSet(owner)) yield { message: `\`${label}\` has no owner.` };
      else if (missing.length > 0) {
        const message = `The owner of \`${label}\` ${lacks('field', missing)}.`;
        yield { message, at: inEntry(exposure, 'owner') };
      }
    },
  }),
  row('SM001', 'check_semantic_model_based_on_non_public_models', onPublicModels('semantic_model')),
];
