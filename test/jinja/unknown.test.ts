import { expect, test } from 'vitest';
import { NativeFunction } from '../../server/src/jinja/values';
import { run, text } from './host';

test.each([
  ['{{ u.a[0](1) | upper }} {{ u + 1 }} {{ u is none }} {{ 1 in u }}', '? ? ? ?'],
  ['{{ u and false }} {{ u or true }} {{ u or 1 }} {{ false and u }}', 'False True ? False'],
  ["{% if u or 'x' %}a{% endif %}{% if not (u and 0) %}b{% endif %}", 'ab'],
  ["{{ 'a' ~ u ~ 'b' }} {{ 'a' + u }} {{ ['a', u] | join(',') | upper }}", 'a?b a? A,?'],
  ["{{ '%s=%s' % ('a', u) }} {{ '{}={}'.format('a', u) }} {{ [u] }}", 'a=? a=? [?]'],
  [
    "{% set s = 'ab' ~ u %}{{ s == 'abc' }} {{ s == 'x' }} {{ 'b' in s }} {{ 'z' in s }}",
    '? False True ?',
  ],
  [
    "{% set s = 'ab' ~ u %}{{ s.startswith('a') }} {{ s.endswith('a') }} {{ s | length }}",
    'True ? ?',
  ],
  ['a{% if u %}b{% else %}c{% endif %}d', 'a?d'],
  ['a{% if u %} {% do 1 %}\n{% endif %}d', 'ad'],
  ['{% if u %}b{% elif false %}c{% elif true %}b{% else %}d{% endif %}', 'b'],
  ['{{ 1 if u else 1 }}{{ 1 if u else true }}', '1?'],
  ['{% set a, b = 1, 1 %}{% if u %}{% set a, b = 2, 1 %}{% endif %}{{ a }}{{ b }}', '?1'],
  ['{% set a = 1 %}{% if u %}{% set a = 2 %}2{% else %}{{ a + 1 }}{% endif %}', '2'],
  ['{% set l = [1] %}{% if u %}{% do l.append(2) %}{% endif %}{{ l }}{{ l | length }}', '[1, ?]?'],
  ['{% set l = [] %}{% if u %}{% if u %}{% do l.append(2) %}{% endif %}{% endif %}{{ l }}', '[?]'],
  ["{% set d = {'a': 1} %}{% if u %}{% do d.update(b=2) %}{% endif %}{{ d.a }}{{ d.b }}", '1?'],
  ['{% set n = namespace(a=1) %}{% for i in u %}{% set n.a = i %}{% endfor %}{{ n.a }}', '?'],
  [
    '{% set n = namespace(a=0) %}{% for i in u %}{{ "x" if n.a }}{% set n.a = 1 %}{% endfor %}',
    '?',
  ],
  ['{% if u %}{{ raise() }}{% endif %}a{% if u %}{{ 1 / 0 }}{% endif %}', 'a?'],
  ['{% for a, b in u %}{{ a }},{% endfor %}', '?'],
  ['{% for c in some %}{{ c }}{{ "," if not loop.last }}{% endfor %}', 'a,b,?'],
  [
    "{{ some | map('upper') | reject('eq', 'A') | join(',') }} {{ some[0] }}{{ some[-1] }}",
    'B,? a?',
  ],
  ["{{ 'a' in some }} {{ 'z' in some }} {{ some == [] }} {{ not some }}", 'True ? False False'],
  ['{% for i in [1, 2, 3] if i == 1 or u %}{{ i }}{% endfor %}', '1?'],
  ['{% for i in [1, 2] %}{{ i }}{% if u %}{% break %}{% endif %}{% endfor %}.', '1?.'],
  ['{% for i in [1, 2] %}{{ i }}{% if u %}{% continue %}{% endif %}x{% endfor %}', '1?2?'],
])('%s', (source, expected) => {
  expect(text(source)).toBe(expected);
});

test.each([
  ['{% if u %}{{ return(1) }}{% endif %}{{ return(2) }}', '?'],
  ['{% if u %}{{ return(1) }}{% endif %}{{ return(1) }}', '1'],
  ['{% if u %}{{ return(1) }}{% else %}{{ return(1) }}{% endif %}x', '1'],
  ['{% if u %}{{ return(1) }}{% endif %}x', '?'],
  ['{% if u %}{{ raise() }}{% endif %}{{ return(1) }}', '1'],
  ['{% for i in u %}{{ return(i) }}{% endfor %}{{ return(1) }}', '?'],
  ['{{ return(1) if u else return(1) }}x', '1'],
  ['{% if u %}{{ m() }}{{ m() }}{% endif %}', '?'],
])('a macro of %s gives %s', (body, expected) => {
  expect(text('{{ m() }}', { macros: `{% macro m() %}${body}{% endmacro %}` })).toBe(expected);
});

test('what follows a return that may happen is itself uncertain', () => {
  const macros =
    '{% macro m(l) %}{% if u %}{{ return(1) }}{% endif %}{% do l.append(1) %}{% endmacro %}';
  expect(text('{% set l = [] %}{% do m(l) %}{{ l }}', { macros })).toBe('[?]');
});

test('each hole keeps its reason', () => {
  expect(run("{{ ('x' ~ u ~ (some | join)) | upper | trim }}").holes).toEqual([
    { offset: 1, reason: 'needs a warehouse' },
    { offset: 4, reason: 'more columns' },
  ]);
  expect(run('\uFFFC{{ "\uFFFC" }}').holes).toEqual([]);
});

test('the host sees the calls in every way, and knows that they are speculative', () => {
  const seen: unknown[] = [];
  const see = new NativeFunction('see', ({ args, runtime }) =>
    seen.push([args[0], runtime.speculative]),
  );
  text('{% if u %}{{ see(1) }}{% else %}{{ see(2) }}{% endif %}{{ see(3) }}', { values: { see } });
  expect(seen).toEqual([
    [1, true],
    [2, true],
    [3, false],
  ]);
});

test('a query at compile time is not model text, and a loop over its result is a hole', () => {
  const source = `{% call statement('kinds') %} select distinct kind {% endcall %}select shop_id
{%- for row in u('kinds')['data'] %}, n_{{ row[0] }}{% endfor %} from sales`;
  const statement = new NativeFunction('statement', () => '');
  expect(text(source, { values: { statement } })).toBe('select shop_id? from sales');
});
