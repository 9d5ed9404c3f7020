import { expect, test } from 'vitest';
import type { SettingScope } from '../../../server/src/project/context/scope';
import { renderDescription, renderSetting } from '../../../server/src/project/context/setting';
import type { DataMap } from '../../../server/src/project/node';

const vars: DataMap = { on: true, off: false, list: ['a'], nested: "{{ var('on') }}" };
const scope: SettingScope = {
  now: 0,
  target: () => ({ name: 'dev', type: 'duckdb' }),
  variable: (name) => vars[name],
  doc: (name, packageName) => (name === 'id' ? `The key of ${packageName ?? 'it'}.` : undefined),
};

test.each([
  ['12', '12'],
  ["{{ var('on') }}", true],
  ["{{ var('list') }}", ['a']],
  ["{{ var('nested') | as_bool }}", true],
  ["{{ '12' }}", '12'],
  ["{{ '12' | as_number }}", 12],
  ["{{ 'x' | as_number }}", undefined],
  ['{{ 12 | as_text }}', '12'],
  ["{{ 'False' | as_bool }}", false],
  ["{{ 'false' | as_bool }}", undefined],
  [`{{ "[1, {'a': None}]" | as_native }}`, [1, { a: null }]],
  ["{{ 'a + b' | as_native }}", 'a + b'],
  ["{% if true %}{{ 'True' | as_bool }}{% endif %}", true],
  ["{{ var('off') | as_bool and var('on') | as_bool }}", true],
  ['{{ target.schema }}_{{ target.name }}', 'main_dev'],
  ["{{ env_var('HOME', 'none') }}", 'none'],
  ["{{ env_var('HOME') }}", undefined],
  ["raw_{{ var('absent') }}", undefined],
  ['{{ 1 +', undefined],
])('%s is %j', (text, value) => {
  expect(renderSetting(text, scope)).toEqual(value);
});

test.each([
  ["{{ doc('id') }} Unique.", 'The key of it. Unique.'],
  ["{{ doc('shop', 'id') }}", 'The key of shop.'],
  ["{{ doc('absent') }}", "{{ doc('absent') }}"],
  ['Use {{ like this', 'Use {{ like this'],
])('the description %s', (text, description) => {
  expect(renderDescription(text, scope)).toBe(description);
});
