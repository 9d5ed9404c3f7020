import { z } from 'zod';
import type { Check } from '../check';
import { pattern, patterns } from '../pattern';
import { covering, wholePercentage } from '../shapes/coverage';
import { descriptionFault } from '../shapes/description';
import { readersOf, readerCount } from '../shapes/graph';
import { mismatch } from '../shapes/names';
import { doubtAbout, row } from '../shapes/shape';

export const PROJECT_CHECKS: readonly Check[] = [
  row('ME001', 'check_project_name', {
    summary: "The project's name matches a pattern.",
    on: 'project',
    parameters: z.object({ package_name: z.string().optional(), project_name_pattern: pattern }),
    *check(_, { package_name, project_name_pattern: names }, { analysis }) {
      const name = package_name ?? analysis.project.name();
      if (!names.matches(name)) yield { message: mismatch('The project name', name, names) };
    },
  }),
  row('MO022', 'check_model_documentation_coverage', {
    summary: 'At least a share of the models have a description.',
    on: 'project',
    parameters: z.object({ min_model_documentation_coverage_pct: wholePercentage }),
    check: (_, values, context) =>
      covering(context, {
        percentage: values.min_model_documentation_coverage_pct,
        what: 'a description',
        isCovered: ({ description }) => descriptionFault(description) === undefined,
        doubt: (model) => doubtAbout(model, 'description'),
      }),
  }),
  row('MO044', 'check_model_test_coverage', {
    summary: 'At least a share of the models have a test.',
    on: 'project',
    parameters: z.object({ min_model_test_coverage_pct: z.number().min(0).max(100).default(100) }),
    check: (_, values, context) =>
      covering(context, {
        percentage: values.min_model_test_coverage_pct,
        what: 'a test',
        isCovered: (model) => readersOf(model, 'test', context).length > 0,
        doubt: (model) =>
          doubtAbout(model, 'properties') ?? readerCount(model, ['test'], context).doubt,
      }),
  }),
  row('UT001', 'check_unit_test_coverage', {
    summary: 'At least a share of the models have a unit test.',
    on: 'project',
    parameters: z.object({
      include: patterns,
      min_unit_test_coverage_pct: wholePercentage,
    }),
    check: (_, { include, min_unit_test_coverage_pct: percentage }, context) =>
      covering(context, {
        percentage,
        what: 'a unit test',
        includes: ({ path }) => include.length === 0 || include.some((each) => each.matches(path)),
        isCovered: (model) => readersOf(model, 'unit_test', context).length > 0,
        doubt: (model) => doubtAbout(model, 'properties'),
      }),
  }),
];
