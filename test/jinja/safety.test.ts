import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitBlocks } from '../../server/src/jinja/blocks';
import { FILTERS } from '../../server/src/jinja/builtins/filters';
import { TESTS } from '../../server/src/jinja/builtins/predicates';
import { DICT_METHODS, LIST_METHODS } from '../../server/src/jinja/builtins/container-methods';
import { STRING_METHODS } from '../../server/src/jinja/builtins/string-methods';
import { JinjaError } from '../../server/src/jinja/errors';
import { HOLE } from '../../server/src/text/span';
import { failure, run, text } from './host';

test.each(["''", '[]', '{}', 'range', '1.5', 'namespace()'])(
  '%s has no JavaScript properties',
  (value) => {
    const names = ['__proto__', 'constructor', 'toString', 'length', 'kind'];
    const source = names.map((name) => `{{ (${value}).${name} }}{{ (${value})['${name}'] }}`);
    expect(text(source.join(''))).toBe('');
  },
);

test.each(['include', 'import', 'extends', 'from'])('%s is refused', (tag) => {
  expect(failure(`{% ${tag} 'x' %}`).message).toContain('cannot load files');
});

const grow = (start: string, next: string, times: number) =>
  `{% set n = namespace(x=${start}) %}{% for i in range(${times}) %}{% set n.x = ${next} %}{% endfor %}`;

test.each([
  ["{{ 'x' * 10**9 }}", 'characters'],
  ['{{ [1] * 10**9 }}', 'items'],
  ['{{ range(10**9) }}', 'items'],
  ['{{ 9 ** (9 ** 9) }}', 'bits'],
  ["{{ '%999999999d' % 1 }}", 'characters'],
  [grow('2', 'n.x * n.x', 99), 'bits'],
  [grow("'x'", 'n.x ~ n.x', 99), 'characters'],
  [`${grow('[]', '[n.x]', 9999)}{{ n.x }}`, 'levels deep'],
  [`${grow('[]', '[n.x, n.x]', 60)}{{ n.x | sum(start=[]) | unique }}{{ n.x }}`, 'more than'],
  ['{% set l = [] %}{% do l.append(l) %}{{ l }}', 'levels deep'],
  ['{% set r = range(99999) %}{% for a in r %}{% for b in r %}{% endfor %}{% endfor %}', 'steps'],
  ['{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}', 'calls deep'],
  [
    `{% macro m() %}${'{% for i in [1] %}'.repeat(90)}{{ m() }}${'{% endfor %}'.repeat(90)}{% endmacro %}{{ m() }}`,
    'nested',
  ],
  ['{% for i in [1] recursive %}{{ loop([1]) }}{% endfor %}', 'nested'],
  [`{{ ${'('.repeat(9999)}1${')'.repeat(9999)} }}`, 'levels deep'],
  [`{{ ${'not '.repeat(9999)}1 }}`, 'levels deep'],
  ['{% if 1 %}'.repeat(9999), 'levels deep'],
])('limit %# is a clear error', (source, words) => {
  expect(failure(source)).toMatchObject({ kind: 'limit', message: expect.stringContaining(words) });
});

test.each([
  [`{{ 0${' + 1'.repeat(20_000)} }}`, '20000'],
  [`{{ ${'u or '.repeat(20_000)}true }}`, 'True'],
  [`{{ 'a'${' | upper'.repeat(20_000)} }}`, 'A'],
  [`{{ ${'1 if false else '.repeat(20_000)}2 }}`, '2'],
  [`{% if u %}a${'{% elif u %}b'.repeat(20_000)}{% endif %}`, '?'],
  [`{% for i in [1] %}${'{% if u %}{% break %}{% endif %}a'.repeat(5_000)}{% endfor %}`, '?'],
])('long flat chain %# renders', (source, expected) => {
  expect(text(source)).toBe(expected);
});

test('an error has its span in the root template and its place in the macro', () => {
  const macros = '{% macro m() %}{{ nope.x }}{% endmacro %}';
  expect(failure('a\r\n{{ m() }}', { macros })).toMatchObject({
    message: "'nope' is undefined",
    span: { start: 6, end: 9 },
    macro: { file: '/macros.sql', start: macros.indexOf('.x') },
  });
});

function expectSound(source: string): void {
  splitBlocks(source, '/m', ['macro']);
  try {
    const { text, holes, map } = run(source);
    expect(holes.length).toBe(text.split(HOLE).length - 1);
    expect(map.toSource({ start: 0, end: text.length }).end).toBeLessThanOrEqual(source.length);
  } catch (error) {
    if (!(error instanceof JinjaError)) throw error;
    expect(error.span).toBeDefined();
    if (error.kind === 'limit') expect(error.message).toContain('more than');
  }
}

test('random tokens cause no crash', () => {
  const tokens =
    `{{ }} {% %} {%- -%} {# #} if else endif for in endfor set endset macro endmacro call
    raw endraw is not x u 1 1.5 'a' " ( ) [ ] { } , : . | = ~ * \\ 🧾`.split(/\s+/);
  const soup = fc.array(fc.constantFrom(...tokens, '\r\n'), { maxLength: 25, size: 'max' });
  fc.assert(
    fc.property(soup, (parts) => expectSound(parts.join(' '))),
    { seed: 1, numRuns: 3000 },
  );
});

test('random programs cause no crash', () => {
  const atoms =
    `x l d u some none true 0 -1 3 2.5 1e999 10**30 '' 'a,b' '%s{}' (1,2) (u~'a')`.split(' ');
  const names = (...tables: ReadonlyMap<string, unknown>[]) =>
    fc.constantFrom(
      ...tables.flatMap((table) => [...table.keys()]).filter((name) => /\w/.test(name)),
    );
  const atom = fc.constantFrom(...atoms).map((value) => `(${value})`);
  const args = fc.array(atom, { maxLength: 2 }).map((values) => `(${values.join()})`);
  const operator = fc.constantFrom(...'+ - * / // % ** ~ < == in and or'.split(' '));
  const expression = fc
    .oneof(
      fc.tuple(atom, operator, atom),
      fc.tuple(atom, fc.constant('|'), names(FILTERS), args),
      fc.tuple(atom, fc.constant('is'), names(TESTS), args),
      fc.tuple(atom, fc.constant('.'), names(STRING_METHODS, LIST_METHODS, DICT_METHODS), args),
    )
    .map((parts) => parts.join(' '));
  const shape = fc.constantFrom(
    '{{ @ }}',
    '{% if u %}{% set x = @ %}{% endif %}{{ x }}{{ l }}',
    '{% for i in @ %}{{ i }}{% if u %}{% break %}{% endif %}{{ loop.index }}{% endfor %}',
  );
  const property = fc.property(shape, expression, (template, filling) =>
    expectSound(`{% set l, d = [1, 'a'], {'a': 1} %}${template.replace('@', filling)}`),
  );
  fc.assert(property, { seed: 1, numRuns: 8000 });
});
