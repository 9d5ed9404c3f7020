import { expect, test } from 'vitest';
import type { Span } from '../../server/src/text/span';
import { run } from './host';

function spanOf(text: string, part: string): Span {
  expect(text).toContain(part);
  return { start: text.indexOf(part), end: text.indexOf(part) + part.length };
}

test.each([
  ['a byte order mark', "\uFEFFselect a from {{ ref('shops') }} where x.paid"],
  ['CRLF', "select s.id\r\nfrom {{ ref('shops') }} s\r\n\r\nwhere x.paid\r\n"],
  ['non-ASCII text', "select '🧾' {# 日本語 #} where x.paid"],
  ['whitespace control', 'a  {%- if true -%}\r\n  x.paid {%- endif %}'],
  ['a raw block', '{% raw %}{{ x.paid }}{% endraw %}'],
  ['a block set', "{% set q %}\r\n x.paid {% endset %}{{ 'a ' ~ q | trim }}"],
  ['a macro of the same file', '{% macro m() %}x.paid{% endmacro %}a {{ m() }}'],
  ['a caller', '{% call wrap() %}x.paid{% endcall %}'],
])('text maps to where it is written through %s', (_, source) => {
  const { text, map } = run(source, { macros: '{% macro wrap() %}({{ caller() }}){% endmacro %}' });
  const [rendered, written] = [spanOf(text, 'x.paid'), spanOf(source, 'x.paid')];
  expect(text).not.toMatch(/[\r\uFEFF]|\n$/);
  expect(map.toSource(rendered)).toEqual(written);
  expect(map.toEditable(rendered)).toEqual(written);
  expect(map.toRendered(written.start)).toEqual([
    { start: rendered.start, end: rendered.start + 1, verbatim: true },
  ]);
});

test('a run stays editable across CRLF, but not across a tag or a comment', () => {
  const { map } = run('a\r\nb{# c #}d{{ 1 }}');
  expect(map.toEditable({ start: 0, end: 3 })).toEqual({ start: 0, end: 4 });
  expect(map.toEditable({ start: 1, end: 1 })).toEqual({ start: 1, end: 1 });
  expect(map.toEditable({ start: 2, end: 4 })).toBeUndefined();
  expect(map.toEditable({ start: 4, end: 5 })).toBeUndefined();
});

test('a column made in a loop with whitespace control maps to its line', () => {
  const source = `select sale_id
{% for m in ['cash', 'card'] %}
  {% if m != 'cash' %}, {{ m }}_total{% endif %}
{%- endfor %}
from sales`;
  const { text, map } = run(source);
  expect(map.toSource(spanOf(text, 'card_total'))).toEqual(spanOf(source, '{{ m }}_total'));
});

test('a tag in a loop gives rise to a range in each pass', () => {
  const source = "{% for m in ['ab', 'c'] %}{{ m }}{% endfor %}";
  expect(run(source).map.toRendered(source.indexOf('{{'))).toEqual([
    { start: 0, end: 2, verbatim: false },
    { start: 2, end: 3, verbatim: false },
  ]);
});

test("a macro's output maps to the tag, and to its place in the innermost macro", () => {
  const macros = `{% macro a(x) %}sum({{ x }}){% endmacro %}
    {% macro b() %}{{ return(a('price')) }}{% endmacro %}`;
  const source = 'select {{ b() }}';
  const { text, map } = run(source, { macros });
  expect(map.toSource(spanOf(text, 'sum'))).toEqual(spanOf(source, '{{ b() }}'));
  expect(map.toRendered(8)).toEqual([{ ...spanOf(text, 'sum(price)'), verbatim: false }]);
  expect(map.toMacro(text.indexOf('('))?.start).toBe(macros.indexOf('({{'));
  expect(map.toMacro(text.indexOf('price'))).toEqual({
    file: '/macros.sql',
    ...spanOf(macros, '{{ x }}'),
  });
  expect(map.toMacro(0)).toBeUndefined();
});
