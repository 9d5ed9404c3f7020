import { describe, expect, test } from 'vitest';
import { splitBlocks } from '../../server/src/jinja/blocks';
import { fromJs, toJs } from '../../server/src/jinja/convert';
import { Macro } from '../../server/src/jinja/macro';
import type { ObservedCall } from '../../server/src/jinja/options';
import { parseTemplate } from '../../server/src/jinja/parse';
import { render, renderNative } from '../../server/src/jinja/render';
import { JinjaObject, NativeFunction, type Value } from '../../server/src/jinja/values';
import { failure, text } from './host';
import answers from './jinja2-answers.json';

// What Jinja2's sandbox renders with `do` and loop controls; null where it raises.
test.each(answers as [string, string | null][])('agrees with Jinja2 on %s', (source, expected) => {
  if (expected === null) expect(failure(source).span).toBeDefined();
  else expect(text(source)).toBe(expected);
});

test('the assignment of append dies with each pass, and the mutation lasts', () => {
  const loop = "{% for c in ['shop_id', 'day'] %}{% set cols = cols.append(c) %}{% endfor %}";
  expect(text(`{% set cols = [] %}${loop}{{ cols | join(', ') }}`)).toBe('shop_id, day');
});

describe('the host', () => {
  test('returns a value from the innermost macro', () => {
    const macros = `{% macro inner() %}a{% for i in [1] %}{{ return([i]) }}{% endfor %}{% endmacro %}
      {% macro outer() %}{{ inner() + [2] }}!{% endmacro %}`;
    expect(text('{{ outer() }}', { macros })).toBe('[1, 2]!');
    expect(failure('{{ return(1) }}').message).toContain('outside a macro');
  });

  test('has objects that map, compare and print', () => {
    let prints = 0;
    class Table extends JinjaObject {
      readonly typeName = 'Table';
      override get isMapping() {
        return true;
      }
      override item = (key: Value) => (key === 'name' ? 'shops' : undefined);
      override iterate = () => ['name'];
      override equals = (other: Value) => other === 'shops';
      override print = () => `shops${++prints}`;
    }
    const source = "{{ t is mapping }} {{ t.name }} {{ 'shops' == t }} {{ dict(t) }} {{ t }}";
    expect(text(source, { values: { t: new Table() } })).toBe(
      "True shops True {'name': 'shops'} shops1",
    );
  });

  test('adds filters, and may let undefined values pass', () => {
    const filters = new Map([['twice', (value: Value) => [value, value]]]);
    expect(text("{{ [1] | map('twice') | list }}", { filters })).toBe('[[1, 1]]');
    expect(text('{{ a.b[0]().c }}!', { lenientUndefined: true })).toBe('!');
  });

  test("chooses each macro's globals", () => {
    const [block] = splitBlocks('{% macro m() %}{{ x }}{% endmacro %}', '/m', ['macro']).blocks;
    const m = new Macro(block.macro(), () => 'own');
    expect(text('{% set x = 1 %}{{ m() }}', { values: { m, x: 2 } })).toBe('own');
  });

  test('observes the calls of the root template only', () => {
    const calls: ObservedCall[] = [];
    const source = "{{ m(1, to='x') | upper }}";
    const macros = '{% macro m(a, to) %}{{ ref(to) }}{% endmacro %}';
    text(source, { macros, onCall: (call) => calls.push(call) });
    expect(calls).toMatchObject([
      { name: 'm', span: { start: 3, end: 15 }, calleeSpan: { end: 4 } },
    ]);
    expect(calls[0].kwargSpans.get('to')).toEqual({ start: 8, end: 14 });
  });

  test('renders a string', () => {
    const again = new NativeFunction('again', ({ runtime }) =>
      runtime.renderString('{{ x }}', () => 7),
    );
    expect(text('{{ again() }}', { values: { again } })).toBe('7');
  });

  test('gets the native value of a single expression', () => {
    const native = (source: string) =>
      toJs(renderNative(parseTemplate(source, ''), { globals: () => fromJs({ a: [1.5] }) }));
    expect(native('{{ x }}')).toEqual({ a: [1.5] });
    expect(native('{{ 1 }}{{ 2 }}')).toBe('12');
  });

  test('can reuse a template', () => {
    const template = parseTemplate('{% set l = [] %}{% do l.append(1) %}{{ l }}', '');
    const once = () => render(template, { globals: () => undefined }).text;
    expect([once(), once()]).toEqual(['[1]', '[1]']);
  });
});

describe('a file of blocks', () => {
  const tags = ['macro', 'snapshot', 'materialization'];

  test.each([
    '{% macro bad() %}{{ 1 + }}{% endmacro %}',
    '{% macro bad() %}{% if x %}{% endmacro %}',
    '{% macro bad( %}{% endmacro %}',
    "{% macro bad() %}{{ 'open }}\n{% endmacro %}",
    '{% macro bad() %}never closed',
    '{# {% macro bad() %} #} stray {{ text',
  ])('is not spoiled by %s', (bad) => {
    const good = "{% macro good() %}{{ 'a' }}{{ 'b' }}{% endmacro %}";
    const { blocks } = splitBlocks(`${bad}\n${good}`, '/m', tags);
    expect(blocks.at(-1)?.macro().name).toBe('good');
  });

  test('hides tags in raw blocks and strings, and takes options after a name', () => {
    const source = `{% macro a(x: List[str] = []) %}{% raw %}{% endmacro %}{% endraw %}{{ '{% endmacro %}' }}{% endmacro %}
      {% materialization b, adapter='x' %}{% endmaterialization %}`;
    const { blocks, errors } = splitBlocks(source, '/m', tags);
    expect(errors).toEqual([]);
    expect(blocks.map((block) => block.macro().body.length)).toEqual([2, 0]);
  });

  test('renders a block with spans in the whole file', () => {
    const source = '-- x\n{% snapshot s -%}\n select 1 {%- endsnapshot %}';
    const [block] = splitBlocks(source, '/s', tags).blocks;
    const rendered = render(block.template(), { globals: () => undefined });
    expect(rendered.text).toBe('select 1');
    expect(rendered.map.toSource({ start: 0, end: 6 }).start).toBe(source.indexOf('select'));
  });
});
