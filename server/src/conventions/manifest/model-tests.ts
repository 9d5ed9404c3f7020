import { z } from 'zod';
import { counted } from '../../../../shared/src/counted';
import type { GenericTest } from '../../project/resources/resource';
import type { Check } from '../check';
import { limit } from '../shapes/counts';
import { testsOn } from '../shapes/graph';
import { row } from '../shapes/shape';
import { hasAtLeast, withUnitTests } from '../shapes/usage';
import { oneOf } from '../shapes/wording';

export const MODEL_TEST_CHECKS: readonly Check[] = [
  row('MO040', 'check_model_has_tests_by_name', {
    summary: 'Each model has at least a number of tests with certain names.',
    on: 'model',
    parameters: z.object({ min_number_of_tests: limit(1), test_names: z.array(z.string()) }),
    breachRestsOn: ['properties'],
    *check(model, { min_number_of_tests: least, test_names: names }, context) {
      const tests = testsOn(model, context).filter((test) =>
        names.includes((test.generic ?? test).name),
      );
      if (tests.length >= least) return;
      const message = `\`${model.label}\` has ${counted(tests.length, 'test')} named ${oneOf(names)}. The minimum is ${least}.`;
      yield { message, inYaml: true };
    },
  }),
  row('MO041', 'check_model_has_tests_by_type', {
    summary: 'Each model has at least a number of generic (schema) and singular (data) tests.',
    on: 'model',
    parameters: z
      .object({
        min_number_of_data_tests: z.int().min(0).default(0),
        min_number_of_schema_tests: z.int().min(0).default(0),
      })
      .refine((values) => values.min_number_of_data_tests + values.min_number_of_schema_tests > 0, {
        error: 'Set `min_number_of_data_tests` or `min_number_of_schema_tests` above 0',
      }),
    breachRestsOn: ['properties'],
    *check(model, values, context) {
      const tests = testsOn(model, context);
      const generic = tests.filter((test) => test.generic).length;
      const singular = tests.length - generic;
      yield* hasAtLeast(values.min_number_of_schema_tests, model, generic, 'generic test');
      yield* hasAtLeast(values.min_number_of_data_tests, model, singular, 'attached singular test');
    },
  }),
  row('MO042', 'check_model_has_unique_test', {
    summary: 'Each model has a test of uniqueness.',
    on: 'model',
    parameters: z.object({
      accepted_uniqueness_tests: z
        .array(z.string())
        .default([
          'dbt_expectations.expect_compound_columns_to_be_unique',
          'dbt_utils.unique_combination_of_columns',
          'unique',
        ]),
    }),
    breachRestsOn: ['properties'],
    *check(model, { accepted_uniqueness_tests: accepted }, context) {
      const tests = testsOn(model, context);
      if (tests.some(({ generic }) => generic && accepted.includes(fullName(generic)))) return;
      const message = `\`${model.label}\` has no test of uniqueness. Add ${oneOf(accepted)}.`;
      yield { message, inYaml: true };
    },
  }),
  row('MO043', 'check_model_has_unit_tests', withUnitTests('model')),
];

function fullName({ namespace, name }: GenericTest): string {
  return namespace === undefined ? name : `${namespace}.${name}`;
}
