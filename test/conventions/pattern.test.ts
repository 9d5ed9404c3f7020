import { describe, expect, it } from 'vitest';
import { compilePattern, multilinePattern, pattern } from '../../server/src/conventions/pattern';

describe('a Python pattern', () => {
  it.each([
    ['stg_', 'stg_orders', 'my_stg_orders'],
    ['a|b', 'b', 'cb'],
    ['(?i)stg', 'STG', 'int'],
    ['(?i:a[b-c])d', 'ACd', 'ACD'],
    ['(?i)a(?-i:b)', 'Ab', 'AB'],
    ['(?P<x>a|b)(?P=x)', 'bb', 'ab'],
    [String.raw`(a|b)\1`, 'aa', 'ab'],
    ['a$', 'a\n', 'a\n\n'],
    [String.raw`\Aa\Z`, 'a', 'a\n'],
    ['(?m)a$', 'a\nb', 'a\rb'],
    ['a.b', 'a\rb', 'a\nb'],
    [String.raw`\w\d`, 'é٣', '-1'],
    [String.raw`(?a)\w`, 'e', 'é'],
    [String.raw`caf\b`, 'caf-', 'café'],
    [String.raw`[^\W_]`, 'é', '_'],
    [String.raw`[\w-]\_\-`, '-_-', '._-'],
    ['[]a]', ']', 'b'],
    ['(?x) a \\  b # then\n [ ]', 'a b ', 'ab '],
    ['a{,2}b', 'aab', 'aaab'],
    ['{{ ref', '{{ ref', '{ ref'],
    ['(?!tmp_).*(?<!_old)$', 'orders', 'orders_old'],
    ['a++[ab]', 'aab', 'aa'],
    ['(?>ab|a)b', 'abb', 'ab'],
    [String.raw`\x41\u00e9\101(?#note)`, 'AéA', 'Aé'],
  ])('%j matches %j and not %j', (source, yes, no) => {
    const compiled = compilePattern(source);
    expect([compiled.matches(yes), compiled.matches(no)]).toEqual([true, false]);
  });

  it('matches a whole text, or anywhere in one', () => {
    const compiled = compilePattern('a|ab');
    expect(['ab', 'abc', 'a\n'].map((text) => compiled.matchesWhole(text))).toEqual([
      true,
      false,
      false,
    ]);
    expect([compiled.search('😀a'), compiled.search('b')]).toEqual([
      { start: 2, end: 3 },
      undefined,
    ]);
  });

  it('is trimmed, and crosses lines only if asked to', () => {
    expect(pattern.parse(' a.b\n').matches('a-b')).toBe(true);
    expect([pattern, multilinePattern].map((each) => each.parse('a.b').matches('a\nb'))).toEqual([
      false,
      true,
    ]);
  });

  it.each([
    ['(a', '`(` is not closed'],
    ['a)', '`)` closes nothing'],
    ['[a', '`[` is not closed'],
    ['*.sql', 'there is nothing to repeat (at character 1)'],
    ['^*', 'there is nothing to repeat'],
    ['[z-a]', 'runs backwards'],
    ['a{3,1}', 'counts backwards'],
    ['a\\', 'ends in a backslash'],
    [String.raw`models\marts`, '`\\m` is not a known escape'],
    [String.raw`(a)\2`, 'a group that it does not have'],
    ['a(?i)', 'must come first'],
    ['(?<name>a)', 'no such kind of group'],
    ['(a)(?(1)b)', 'conditional groups'],
    ['('.repeat(200), 'nested too deeply'],
  ])('%j is refused', (source, reason) => {
    expect(pattern.safeParse(source).error?.issues[0]?.message).toContain(reason);
  });

  it.each(['(a+)+$', '(?=(a|a)*$)', `${'a*'.repeat(20)}$`])(
    '%j is stopped, and stays so',
    (source) => {
      const compiled = compilePattern(source);
      const text = `${'a'.repeat(60)}!`;
      expect(compiled.matches('aa')).toBe(true);
      expect(() => compiled.matches(text)).toThrow('takes too long to match');
      expect(() => compiled.search(text)).toThrow('takes too long to match');
    },
  );
});
