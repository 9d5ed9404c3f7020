import { quoted } from '../../facts/evidence';
import { columnFinder } from '../../facts/names';
import { knownNullSource } from '../../facts/null-sources';
import { defineRule } from '../rule';
import { exampleTest, testsOf } from './tests';

const example = (join: string) => `select o.order_id, c.country
from {{ ref('orders') }} as o
${join} join {{ ref('customers') }} as c on c.customer_id = o.customer_id`;

export const testOutrunsItsSource = defineRule({
  name: 'test_outruns_its_source',
  severity: 'info',
  summary: 'A `not_null` test is on a column that the SQL itself can make NULL.',
  why:
    'The test passes only while the data happens to avoid that path: every row finds a match, or ' +
    'meets a branch of the CASE. If that is the point of the test, keep it. Otherwise give the ' +
    'column a default, or use an inner join.',
  quiet: 'A filter or a default removes the NULLs on any branch, or the test has a `where`.',
  example: {
    bad: example('left'),
    good: example('inner'),
    files: exampleTest('country', 'not_null'),
  },
  *check(context) {
    const tests = testsOf(context, 'not_null').filter(({ where }) => where === undefined);
    if (tests.length === 0 || !context.model.complete) return;
    const finders = context.model.branches.map(({ summary }) => columnFinder(summary.columns));
    for (const { column: name, site } of tests) {
      const causes = finders.map((find) => {
        const column = find(name);
        return column && knownNullSource(column);
      });
      const [cause] = causes;
      if (!cause || causes.includes(undefined)) continue;
      yield {
        at: site,
        about: [name],
        message:
          `${quoted(name)} can be NULL because of ${cause.says}, so this test passes only while ` +
          'the data avoids that case.',
        related: [{ at: cause.site, message: `NULL comes from ${cause.says}` }],
      };
    }
  },
});
