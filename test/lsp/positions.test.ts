import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { rangeOf, shifted } from '../../server/src/lsp/ranges';
import { fileOf, uriOf } from '../../server/src/lsp/uris';
import { Lines } from '../../server/src/text/lines';

describe('URIs', () => {
  test.each([
    ['file:///c%3A/My%20Shop/a.sql', 'c:/My Shop/a.sql'],
    ['file:///C:/shop/models/../a.sql', 'c:/shop/a.sql'],
    ['file://server/share/a.sql', '//server/share/a.sql'],
  ])('%s is %s on Windows', (uri, file) => {
    expect(fileOf(uri, true)).toBe(file);
    expect(fileOf(uriOf(file, true), true)).toBe(file);
  });

  test.each(['/shop/a b.sql', '/shop/50%#?.sql', '/shop/é🧾.sql'])(
    '%s comes back whole',
    (file) => {
      expect(fileOf(uriOf(file, false), false)).toBe(file);
    },
  );

  test.each(['git:/shop/a.sql', 'untitled:Untitled-1', 'no uri'])('%s names no file', (uri) => {
    expect(fileOf(uri, false)).toBeUndefined();
  });
});

describe('ranges', () => {
  test('count UTF-16 units, and lines of any ending', () => {
    expect(rangeOf(new Lines('a\r\n🧾b\rc'), { start: 5, end: 8 })).toEqual({
      start: { line: 1, character: 2 },
      end: { line: 2, character: 1 },
    });
  });

  test.each([
    ['a [bc] d', 'xx a [bc] d'],
    ['a [bc] d', 'a [bc] d xx'],
    ['a [bc] d', 'a x[bc] d'],
    ['a [bc] d', 'a [bc]x d'],
    ['a [bc] d', 'a [bxxc] d'],
    ['a [bc] d', 'a [b]'],
    ['a [bc] d', '[c] d'],
    ['a [bc] d', 'a  d'],
    ['a [] d', 'xa [] d'],
  ])('%s shifts to %s', (before, after) => {
    const spanIn = (text: string) => ({ start: text.indexOf('['), end: text.indexOf(']') - 1 });
    const bare = (text: string) => text.replace(/[[\]]/g, '');
    expect(shifted(spanIn(before), bare(before), bare(after))).toEqual(
      after.includes('[') ? spanIn(after) : undefined,
    );
  });

  test('a shifted span lies within the new text', () => {
    const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n'), maxLength: 8 });
    const property = fc.property(text, text, fc.nat(8), fc.nat(8), (before, after, a, b) => {
      const [start, end] = [Math.min(a, b, before.length), Math.min(Math.max(a, b), before.length)];
      const span = shifted({ start, end }, before, after);
      return !span || (span.start >= 0 && span.start <= span.end && span.end <= after.length);
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});
