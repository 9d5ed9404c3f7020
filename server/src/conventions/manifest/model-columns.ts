import { z } from 'zod';
import { listed } from '../../facts/evidence';
import { asText, below } from '../../project/data';
import type { TestResource } from '../../project/resources/resource';
import type { Breach, Check } from '../check';
import { type Pattern, pattern, untrimmedPattern } from '../pattern';
import { columnBreaches, eachColumn, nameAndTypeParameters, nameFault } from '../shapes/columns';
import { typedColumns, typeFault, wholeNameFault } from '../shapes/columns';
import { materializationOf } from '../shapes/config';
import { descriptionFault, descriptionParameters } from '../shapes/description';
import { testsOn } from '../shapes/graph';
import { keys, lacks, missingKeys } from '../shapes/required';
import { row } from '../shapes/shape';

export const MODEL_COLUMN_CHECKS: readonly Check[] = [
  row(
    'MO014',
    'check_model_columns_have_meta_keys',
    eachColumn(
      'model',
      'Each declared column of a model has certain keys in its `meta`.',
      z.object({ keys }),
      ({ meta }, values) => {
        const missing = missingKeys(meta, values.keys);
        return missing.length === 0 ? undefined : lacks('`meta` key', missing);
      },
    ),
  ),
  row('MO015', 'check_model_columns_have_relationship_tests', {
    summary: 'Each declared column whose name holds a pattern has a `relationships` test.',
    on: 'model',
    parameters: z.object({
      column_name_pattern: untrimmedPattern,
      target_column_pattern: untrimmedPattern.optional(),
      target_model_pattern: untrimmedPattern.optional(),
    }),
    restsOn: ['properties'],
    *check(model, values, context) {
      const tests = testsOn(model, context).filter(
        ({ generic }) => generic?.name === 'relationships',
      );
      for (const column of model.columns) {
        if (!values.column_name_pattern.search(column.name)) continue;
        const test = tests.find(
          (each) => (each.column ?? argument(each, 'column_name')) === column.name,
        );
        const fault = test
          ? targetFault(test, values.target_model_pattern, values.target_column_pattern)
          : needsTest('relationships', values.column_name_pattern);
        yield* columnBreaches(
          model,
          [{ name: column.name, at: test?.at ?? column.at }],
          () => fault,
        );
      }
    },
  }),
  row('MO016', 'check_model_columns_have_types', typedColumns('model')),
  row('MO017', 'check_model_has_constraints', {
    summary: 'Each table and incremental model has model-level constraints of certain types.',
    on: 'model',
    parameters: z.object({ required_constraint_types: z.array(z.string()) }),
    restsOn: ['config'],
    *check(model, { required_constraint_types: types }) {
      if (!['table', 'incremental'].includes(materializationOf(model))) return;
      const missing = types.filter((type) => !model.constraints.some((each) => each.type === type));
      if (missing.length === 0) return;
      const message = `\`${model.label}\` ${lacks('model-level constraint', missing)}.`;
      yield { message, inYaml: true };
    },
  }),
  row('MO018', 'check_model_single_primary_key', {
    summary: 'At most one column of a model has a `primary_key` constraint.',
    on: 'model',
    parameters: z.object({}),
    passRestsOn: ['properties'],
    check({ label, columns }) {
      const keyed = columns.flatMap(({ name, constraints }) => {
        const key = constraints.find(({ type }) => type === 'primary_key');
        return key ? [{ name, at: below(key.at, 'type') }] : [];
      });
      const message = `\`${label}\` has a primary key on each of ${listed(keyed.map(({ name }) => name))}. Declare one key, on the model.`;
      return keyed.slice(1).map(({ name, at }): Breach => ({ message, at, about: [name] }));
    },
  }),
  row('MO053', 'check_model_column_has_specified_test', {
    summary: 'Each declared column whose name matches a pattern has a certain test.',
    on: 'model',
    parameters: z.object({ column_name_pattern: pattern, test_name: z.string() }),
    restsOn: ['properties'],
    check(model, { column_name_pattern: names, test_name }, context) {
      const tests = testsOn(model, context).filter(({ generic }) => generic?.name === test_name);
      const tested = new Set(tests.map(({ column }) => column));
      return columnBreaches(model, model.columns, ({ name }) =>
        names.matches(name) && !tested.has(name) ? needsTest(test_name, names) : undefined,
      );
    },
  }),
  row('MO054', 'check_model_column_description_populated', {
    ...eachColumn(
      'model',
      'Each declared column of a model has a description.',
      descriptionParameters,
      ({ description }, values) => descriptionFault(description, values.min_description_length),
    ),
    breachRestsOn: ['description'],
  }),
  row(
    'MO055',
    'check_model_column_name_complies_to_column_type',
    eachColumn(
      'model',
      'Each column whose name matches a pattern is declared with a certain type.',
      nameAndTypeParameters,
      typeFault,
    ),
  ),
  row(
    'MO056',
    'check_model_column_type_complies_to_column_name',
    eachColumn(
      'model',
      'Each column that is declared with a certain type has a name that matches a pattern.',
      nameAndTypeParameters,
      nameFault,
    ),
  ),
  row(
    'MO057',
    'check_model_column_names',
    eachColumn(
      'model',
      "Each declared column's name matches a pattern in full.",
      z.object({ column_name_pattern: pattern }),
      ({ name }, values) => wholeNameFault(name, values.column_name_pattern),
    ),
  ),
];

function needsTest(test: string, names: Pattern): string {
  return `needs a \`${test}\` test, because its name matches \`${names.source}\``;
}

function targetFault(
  test: TestResource,
  models: Pattern | undefined,
  columns: Pattern | undefined,
): string | undefined {
  const [field, to] = [argument(test, 'field'), argument(test, 'to')];
  const model = /ref\(['"](\w+)['"]\)/.exec(to)?.[1] ?? to;
  if (columns && !columns.search(field)) {
    return `is related to the column \`${field}\`, which does not match \`${columns.source}\``;
  }
  if (models && !models.search(model)) {
    return `is related to \`${model}\`, which does not match \`${models.source}\``;
  }
  return undefined;
}

function argument({ generic }: TestResource, name: string): string {
  return asText(generic?.arguments[name]) ?? '';
}
