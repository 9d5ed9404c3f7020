import { z } from 'zod';
import { asText, below } from '../../project/data';
import type { Fixture, UnitTestResource } from '../../project/resources/resource';
import type { Check } from '../check';
import { pattern } from '../pattern';
import { mismatch } from '../shapes/names';
import { atConfig } from '../shapes/places';
import { withMetaKeys, withTags } from '../shapes/required';
import { row, shape } from '../shapes/shape';
import { oneOf } from '../shapes/wording';

/** Data tests and unit tests. */
export const TEST_CHECKS: readonly Check[] = [
  row('TE001', 'check_test_has_meta_keys', withMetaKeys('test')),
  row('TE002', 'check_test_has_tags', withTags('test')),
  row('TE003', 'check_test_has_where_config', {
    summary: 'Each data test has a `where`, which may have to match a pattern.',
    on: 'test',
    parameters: z.object({ regexp_pattern: pattern.optional() }),
    breachRestsOn: ['config'],
    *check(test, { regexp_pattern: expected }, context) {
      const where = asText(test.config.where) ?? '';
      if (where.trim() === '') yield { message: `\`${test.label}\` has no \`where\` config.` };
      else if (expected && !expected.matches(where)) {
        const message = mismatch(`For \`${test.label}\`, the \`where\``, where, expected);
        yield { message, ...atConfig(test, 'where', context) };
      }
    },
  }),
  row(
    'UT002',
    'check_unit_test_expect_format',
    inFormats('expect', (test) => [test.expect]),
  ),
  row(
    'UT003',
    'check_unit_test_given_formats',
    inFormats('given', (test) => test.given),
  ),
];

function inFormats(key: string, fixturesOf: (test: UnitTestResource) => readonly Fixture[]) {
  return shape({
    summary: `Each unit test's \`${key}\` rows are in one of certain formats.`,
    on: 'unit_test',
    parameters: z.object({
      permitted_formats: z.array(z.string()).default(['csv', 'dict', 'sql']),
    }),
    *check(test, { permitted_formats: permitted }) {
      for (const [position, { format, at }] of fixturesOf(test).entries()) {
        if (permitted.includes(format)) continue;
        yield {
          message: `\`${test.label}\` has \`${key}\` rows as \`${format}\`. The format must be ${oneOf(permitted)}.`,
          at: below(at, 'format'),
          about: [`${key} ${position + 1}`],
        };
      }
    },
  });
}
