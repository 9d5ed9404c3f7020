import { HOLE } from '../../text/span';
import { isSet } from '../compare';
import { expectInteger, expectString, expectValue, unknownIn, wrongType } from '../convert';
import { JinjaError } from '../errors';
import { braceFormat } from '../format';
import { pad } from '../format-number';
import { slice } from '../items';
import { iterate } from '../iterate';
import { checkItemCount, spendOnBulk } from '../limits';
import { concat, toText } from '../print';
import {
  charsOf,
  codePoints,
  holeIn,
  isStr,
  joinText,
  lengthOf,
  sliceText,
  type Str,
  withHolesOf,
} from '../text';
import { Tuple, Unknown, type Value } from '../values';
import { type Builtin, lenient, partial, strict, table } from './builtin';

type Optional = Value | undefined;
type Side = 'start' | 'end' | 'both';

export const STRING_METHODS = table<Str>({
  upper: recase((chars) => chars.toUpperCase()),
  lower: recase((chars) => chars.toLowerCase()),
  casefold: recase((chars) => chars.toUpperCase().toLowerCase()),
  capitalize: recase(capitalize),
  title: recase((chars) => chars.replace(/\p{Cased}+/gu, capitalize)),
  swapcase: recase((chars) =>
    chars.replace(/(\p{Lu}+)|\p{Ll}+/gu, (run, upper) =>
      upper ? run.toLowerCase() : run.toUpperCase(),
    ),
  ),
  strip: partial(['chars'], (text, [chars]) => strip(text, chars, 'both')),
  lstrip: partial(['chars'], (text, [chars]) => strip(text, chars, 'start')),
  rstrip: partial(['chars'], (text, [chars]) => strip(text, chars, 'end')),
  replace: lenient(['old', 'new', 'count'], (text, [old, by, count]) =>
    replace(text, old, by, count),
  ),
  format: lenient(undefined, (text, _, call) => braceFormat(text, call.traced)),
  join: lenient(['iterable'], (separator, [iterable]) => {
    const items = iterate(expectValue(iterable));
    const stray = items.find((item) => !isStr(item) && !(item instanceof Unknown));
    if (stray !== undefined) throw wrongType('strings to join', stray);
    return concat(items, separator);
  }),
  split: splitter('start'),
  rsplit: splitter('end'),
  splitlines: strict(['keepends'], (text, [keep]) => splitLines(charsOf(text), isSet(keep))),
  partition: partitioner('start'),
  rpartition: partitioner('end'),
  startswith: affixTest('start'),
  endswith: affixTest('end'),
  removeprefix: strict(['prefix'], (text, [affix]) => {
    const [chars, prefix] = [charsOf(text), expectString(affix)];
    return chars.startsWith(prefix) ? chars.slice(prefix.length) : text;
  }),
  removesuffix: strict(['suffix'], (text, [affix]) => {
    const [chars, suffix] = [charsOf(text), expectString(affix)];
    return chars.endsWith(suffix) ? chars.slice(0, chars.length - suffix.length) : text;
  }),
  find: finder('start', false),
  rfind: finder('end', false),
  index: finder('start', true),
  rindex: finder('end', true),
  count: strict(['sub', 'start', 'end'], (text, [sub, start, end]) => {
    const [chars, needle] = [between(text, start, end), expectString(sub)];
    return needle ? chars.split(needle).length - 1 : lengthOf(chars) + 1;
  }),
  ljust: padder((chars, width, fill) => pad(chars, width, '<', fill)),
  rjust: padder((chars, width, fill) => pad(chars, width, '>', fill)),
  center: padder(center),
  zfill: padder((chars, width) => {
    const sign = /^[+-]/.test(chars) ? chars.charAt(0) : '';
    return sign + pad(chars.slice(sign.length), width - sign.length, '>', '0');
  }),
  encode: partial(['encoding', 'errors'], (text) => text),
  isdigit: matcher(/^\p{Nd}+$/u),
  isdecimal: matcher(/^\p{Nd}+$/u),
  isnumeric: matcher(/^\p{N}+$/u),
  isalpha: matcher(/^\p{L}+$/u),
  isalnum: matcher(/^[\p{L}\p{N}]+$/u),
  isspace: matcher(/^\s+$/),
  isascii: matcher(/^\p{ASCII}*$/u),
  isidentifier: matcher(/^[\p{ID_Start}_]\p{ID_Continue}*$/u),
  islower: strict([], (text) => isLower(charsOf(text))),
  isupper: strict([], (text) => isUpper(charsOf(text))),
  istitle: strict([], (text) => {
    const words = charsOf(text).match(/\p{Cased}+/gu);
    return words?.every((word) => word === capitalize(word)) ?? false;
  }),
});

export function isLower(chars: string): boolean {
  return chars === chars.toLowerCase() && chars !== chars.toUpperCase();
}

export function isUpper(chars: string): boolean {
  return chars === chars.toUpperCase() && chars !== chars.toLowerCase();
}

export function capitalize(chars: string): string {
  return chars.toLowerCase().replace(/^./su, (first) => first.toUpperCase());
}

export function center(chars: string, width: number, fill = ' '): string {
  const room = width - lengthOf(chars);
  // Python puts an odd space on the left if the width is odd.
  return pad(
    room > 0 && room % 2 === 1 && width % 2 === 1 ? fill + chars : chars,
    width,
    '^',
    fill,
  );
}

export function recase(change: (chars: string) => string): Builtin {
  return partial([], (value) => {
    const text = toText(value);
    spendOnBulk(charsOf(text).length * 4);
    return withHolesOf(text, change(charsOf(text)));
  });
}

export function strip(text: Str, unwanted: Optional, side: Side): Str {
  const chars = charsOf(text);
  spendOnBulk(chars.length);
  let start = 0;
  let end = chars.length;
  if (unwanted === undefined || unwanted === null) {
    if (side !== 'end') start = end - chars.trimStart().length;
    if (side !== 'start') end = chars.trimEnd().length;
  } else {
    const units = new Set(expectString(unwanted).split(''));
    while (side !== 'end' && start < end && units.has(chars.charAt(start))) start++;
    while (side !== 'start' && end > start && units.has(chars.charAt(end - 1))) end--;
  }
  return sliceText(text, start, Math.max(start, end));
}

export function replace(text: Str, old: Optional, by: Optional, count: Optional): Value {
  const unknown = unknownIn([old ?? null, count ?? null]);
  if (unknown) return unknown;
  const [chars, needle] = [charsOf(text), expectString(old)];
  const replacement = isStr(by) || by instanceof Unknown ? toText(by) : expectString(by);
  spendOnBulk(chars.length);
  if (!chars.includes(needle)) return text;
  const parts = needle ? chars.split(needle) : ['', ...codePoints(chars), ''];
  const limit = count === undefined || count === null ? -1 : expectInteger(count);
  if (limit >= 0 && limit < parts.length) parts.push(parts.splice(limit).join(needle));
  if (holeIn(replacement))
    return joinText(
      parts.map((part) => withHolesOf(text, part)),
      replacement,
    );
  return withHolesOf(text, charsOf(joinText(parts, charsOf(replacement))));
}

export function splitLines(chars: string, keepEnds = false): string[] {
  spendOnBulk(chars.length * 4);
  const lines = chars.split(keepEnds ? /(?<=\n|\r(?!\n))/ : /\r\n|[\n\r\v\f\u2028\u2029]/);
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

function splitter(from: Side): Builtin<Str> {
  return strict(['sep', 'maxsplit'], (text, [separator, most = -1]) => {
    const chars = charsOf(text);
    const limit = expectInteger(most);
    spendOnBulk(chars.length * 4);
    if (separator === undefined || separator === null) return splitWords(chars, limit, from);
    const needle = expectString(separator);
    if (!needle) throw new JinjaError('empty separator');
    const parts = chars.split(needle);
    checkItemCount(parts.length);
    if (limit < 0 || limit >= parts.length) return parts;
    const cut = from === 'start' ? limit : parts.length - limit;
    return from === 'start'
      ? [...parts.slice(0, cut), parts.slice(cut).join(needle)]
      : [parts.slice(0, cut).join(needle), ...parts.slice(cut)];
  });
}

function splitWords(chars: string, limit: number, from: Side): string[] {
  const words = chars.match(/\S+/g) ?? [];
  checkItemCount(words.length);
  if (limit < 0 || limit >= words.length) return [...words];
  const taken = from === 'start' ? words.slice(0, limit) : words.slice(words.length - limit);
  if (from === 'start') {
    return [
      ...taken,
      taken.reduce((rest, word) => rest.slice(word.length).trimStart(), chars.trimStart()),
    ];
  }
  return [
    taken.reduceRight((rest, word) => rest.slice(0, -word.length).trimEnd(), chars.trimEnd()),
    ...taken,
  ];
}

function partitioner(from: Side): Builtin<Str> {
  return strict(['sep'], (text, [separator]) => {
    const [chars, needle] = [charsOf(text), expectString(separator)];
    const at = from === 'start' ? chars.indexOf(needle) : chars.lastIndexOf(needle);
    if (at < 0) return new Tuple(from === 'start' ? [chars, '', ''] : ['', '', chars]);
    return new Tuple([chars.slice(0, at), needle, chars.slice(at + needle.length)]);
  });
}

function affixTest(side: Side): Builtin<Str> {
  return partial(['affix', 'start', 'end'], (text, [affix, start, end]) => {
    const hole = holeIn(text);
    if (hole && start !== undefined) return hole;
    const chars = start === undefined ? charsOf(text) : between(text, start, end);
    const known = (hole && chars.split(HOLE).at(side === 'start' ? 0 : -1)) ?? chars;
    const has = (whole: string, part: string) =>
      side === 'start' ? whole.startsWith(part) : whole.endsWith(part);
    const options = (affix instanceof Tuple ? affix.items : [affix]).map(expectString);
    if (options.some((option) => has(known, option))) return true;
    return hole !== undefined && options.some((option) => has(option, known)) && hole;
  });
}

function between(text: Str, start: Optional, end: Optional): string {
  return expectString(slice(charsOf(text), [start ?? null, end ?? null]));
}

function finder(from: Side, mustFind: boolean): Builtin<Str> {
  return strict(['sub', 'start', 'end'], (text, [sub, start, end]) => {
    const [chars, needle] = [between(text, start, end), expectString(sub)];
    const at = from === 'start' ? chars.indexOf(needle) : chars.lastIndexOf(needle);
    if (at >= 0) return lengthOf(between(text, 0, start ?? 0) + chars.slice(0, at));
    if (mustFind) throw new JinjaError('substring not found');
    return -1;
  });
}

function padder(fit: (chars: string, width: number, fill: string) => string): Builtin<Str> {
  return strict(['width', 'fillchar'], (text, [width, fill = ' ']) => {
    if (lengthOf(expectString(fill)) !== 1) throw wrongType('one fill character', fill);
    return fit(charsOf(text), expectInteger(width), expectString(fill));
  });
}

function matcher(pattern: RegExp): Builtin<Str> {
  return strict([], (text) => pattern.test(charsOf(text)));
}
