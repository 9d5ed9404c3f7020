import { z } from 'zod';
import { counted } from '../../../../shared/src/counted';
import type { Check } from '../check';
import { materializationOf } from '../shapes/config';
import { atLeast, atMost, limit } from '../shapes/counts';
import { readerCount } from '../shapes/graph';
import { atConfig } from '../shapes/places';
import { doubtOf, row } from '../shapes/shape';
import { readByAtLeast, readByAtMost } from '../shapes/usage';
import { oneOf } from '../shapes/wording';

export const MODEL_READER_CHECKS: readonly Check[] = [
  row('MO030', 'check_model_has_exposure', {
    summary: 'Each model is in an exposure.',
    on: 'model',
    parameters: z.object({}),
    check: (model, _, context) =>
      atLeast(1, readerCount(model, ['exposure'], context), () => ({
        message: `No exposure depends on \`${model.label}\`. At least one must.`,
      })),
  }),
  row('MO032', 'check_model_materialization_by_fanout', {
    summary: 'A model that many models read is stored as a table.',
    on: 'model',
    parameters: z.object({
      min_downstream_models: limit(3),
      materializations: z.array(z.string()).optional(),
    }),
    check(model, { min_downstream_models: many, materializations }, context) {
      const permitted = materializations?.length ? materializations : ['incremental', 'table'];
      const [actual, doubt] = [materializationOf(model), doubtOf(model, 'config')];
      if (!doubt && permitted.includes(actual)) return [];
      const tally = readerCount(model, ['model'], context);
      const outcomes = atMost(many - 1, tally, () => ({
        message: `\`${model.label}\` is read by ${counted(tally.count, 'model')}, so it must be materialized as ${oneOf(permitted)}, not \`${actual}\`.`,
        ...atConfig(model, 'materialized', context),
      }));
      return [...outcomes].map((outcome) => doubt ?? outcome);
    },
  }),
  row('MO034', 'check_model_max_fanout', {
    summary: 'A model is read by at most a number of models.',
    on: 'model',
    parameters: z.object({ max_downstream_models: limit(3) }),
    check: (model, values, context) => readByAtMost(values.max_downstream_models, model, context),
  }),
  row('MO047', 'check_model_version_pinned_in_ref', {
    summary: 'Each `ref()` to a versioned model names the version.',
    on: 'model',
    parameters: z.object({}),
    *check(model, _, { resources }) {
      if (model.version === undefined) return;
      for (const id of resources.readers(model.id)) {
        const reader = resources.get(id);
        if (reader?.kind !== 'model') continue;
        if (!reader.refs.some((ref) => ref.name === model.name && ref.version === undefined))
          continue;
        yield {
          message: `\`${reader.label}\` refers to \`${model.name}\` without a version. Add \`v=${model.version}\` to the \`ref()\`.`,
          at: reader.own ? resources.mention(id, model.id) : undefined,
          about: [reader.label],
        };
      }
    },
  }),
  row('MO050', 'check_model_min_downstream_models', {
    summary: 'Each model is read by at least a number of models or snapshots.',
    on: 'model',
    parameters: z.object({ min_number_of_models: limit(1) }),
    check: (model, values, context) =>
      readByAtLeast(values.min_number_of_models, model, ['model', 'snapshot'], context),
  }),
];
