import { z } from 'zod';
import { asMap, asText } from '../../project/data';
import type { Check } from '../check';
import { pattern } from '../pattern';
import { isSet, materializationOf, MATERIALIZATIONS } from '../shapes/config';
import { mismatch, named } from '../shapes/names';
import { atConfig, inEntry } from '../shapes/places';
import { withLabels, withMetaKeys, withTags } from '../shapes/required';
import { row } from '../shapes/shape';
import { oneOf } from '../shapes/wording';

export const MODEL_CONFIG_CHECKS: readonly Check[] = [
  row('MO011', 'check_model_incremental_has_unique_key', {
    summary: 'Each incremental model has a `unique_key`.',
    on: 'model',
    parameters: z.object({}),
    restsOn: ['config'],
    *check(model, _, context) {
      if (materializationOf(model) !== 'incremental' || isSet(model.config.unique_key)) return;
      const message = `\`${model.label}\` is incremental, so it needs a \`unique_key\`.`;
      yield { message, ...atConfig(model, 'materialized', context) };
    },
  }),
  row('MO012', 'check_model_materialization_permitted', {
    summary: 'Each model has one of certain materializations.',
    on: 'model',
    parameters: z.object({ permitted_materializations: z.array(z.enum(MATERIALIZATIONS)) }),
    restsOn: ['config'],
    *check(model, { permitted_materializations: permitted }, context) {
      const actual = materializationOf(model);
      if (permitted.some((each) => each === actual)) return;
      const message = `\`${model.label}\` is materialized as \`${actual}\`, and must be ${oneOf(permitted)}.`;
      yield { message, ...atConfig(model, 'materialized', context) };
    },
  }),
  row('MO027', 'check_model_schema_name', {
    summary: "Each model's schema matches a pattern.",
    on: 'model',
    parameters: z.object({ schema_name_pattern: pattern }),
    restsOn: ['relation', 'schema'],
    *check(model, { schema_name_pattern: names }, context) {
      const { label, schema } = model;
      if (schema === undefined) yield { undecided: 'its schema is not known' };
      else if (!names.matches(schema)) {
        const message = mismatch(`For \`${label}\`, the schema`, schema, names);
        yield { message, ...atConfig(model, 'schema', context) };
      }
    },
  }),
  row(
    'MO036',
    'check_model_has_labels_keys',
    withLabels('model', ({ config }) => asMap(config.labels)),
  ),
  row('MO037', 'check_model_has_meta_keys', withMetaKeys('model')),
  row('MO038', 'check_model_names', named('model')),
  row('MO039', 'check_model_has_tags', withTags('model')),
  row('MO045', 'check_model_latest_version_specified', {
    summary: 'Each model has a latest version.',
    on: 'model',
    parameters: z.object({}),
    breachRestsOn: ['properties'],
    *check({ label, latestVersion }) {
      if (latestVersion !== undefined) return;
      yield { message: `\`${label}\` has no \`latest_version\`.`, inYaml: true };
    },
  }),
  row('MO046', 'check_model_version_allowed', {
    summary: "Each versioned model's version matches a pattern.",
    on: 'model',
    parameters: z.object({ version_pattern: pattern }),
    passRestsOn: ['properties'],
    *check(model, { version_pattern: versions }) {
      const { name, version } = model;
      if (version === undefined || versions.matches(version)) return;
      const message = mismatch(`For \`${name}\`, the version`, version, versions);
      yield { message, at: inEntry(model, 'v') };
    },
  }),
  row('MO058', 'check_model_alias', {
    summary: 'Each model has an alias of its own, or one that matches a pattern.',
    on: 'model',
    parameters: z.object({
      alias_pattern: pattern.optional(),
      require_explicit_alias: z.boolean().default(false),
    }),
    restsOn: ['relation'],
    *check(model, { alias_pattern: aliases, require_explicit_alias }, context) {
      const { label, name, alias, config } = model;
      if (require_explicit_alias && asText(config.alias) === undefined && alias === name) {
        yield { message: `\`${label}\` must set an \`alias\`, and does not.` };
      } else if (aliases && !aliases.matches(alias)) {
        const message = mismatch(`For \`${label}\`, the alias`, alias, aliases);
        yield { message, ...atConfig(model, 'alias', context) };
      }
    },
  }),
];
