import { isSet } from '../compare';
import { expectInteger, expectString, expectValue } from '../convert';
import { percentFormat } from '../format';
import { iterate } from '../iterate';
import { toJson, unicodeEscape } from '../json';
import { checkTextLength, spendOnBulk } from '../limits';
import { concat, reprText, toStr, toText } from '../print';
import { charsOf, codePoints, isStr, joinText, type Str, withHolesOf } from '../text';
import { Dict, Tuple, Undefined, type Value } from '../values';
import { lenient, partial, strict, table } from './builtin';
import { isMapping, pairsOf } from './container-methods';
import { capitalize, center, recase, replace, splitLines, strip } from './string-methods';

const ENTITIES = new Map(
  Object.entries({ '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&#34;', "'": '&#39;' }),
);
const CHARACTERS = new Map([...ENTITIES].map(([character, entity]) => [entity, character]));

export const TEXT_FILTERS = table({
  string: partial([], toText),
  safe: partial([], toText),
  pprint: partial([], (value) => reprText(value)),
  upper: recase((chars) => chars.toUpperCase()),
  lower: recase((chars) => chars.toLowerCase()),
  capitalize: recase(capitalize),
  title: recase((chars) => chars.replace(/[^-\s({[<]+/g, capitalize)),
  escape: recase(escapeHtml),
  e: recase(escapeHtml),
  forceescape: recase(escapeHtml),
  striptags: recase(stripTags),
  trim: partial(['chars'], (value, [chars]) => strip(toText(value), chars, 'both')),
  center: strict(['width'], (value, [width = 80]) => center(toStr(value), expectInteger(width))),
  replace: lenient(['old', 'new', 'count'], (value, [old, by, count]) =>
    replace(toText(value), toText(expectValue(old)), toText(expectValue(by)), count),
  ),
  format: lenient(undefined, (value, _, { traced: { args, kwargs } }) =>
    percentFormat(toText(value), kwargs.size > 0 ? new Dict(kwargs) : new Tuple(args)),
  ),
  indent: partial(['width', 'first', 'blank'], (value, [width = 4, first, blank]) =>
    indent(toText(value), width, isSet(first), isSet(blank)),
  ),
  truncate: strict(
    ['length', 'killwords', 'end', 'leeway'],
    (value, [length = 255, killWords, end = '...', leeway]) => {
      const characters = codePoints(toStr(value));
      const [most, ending] = [expectInteger(length), expectString(end)];
      if (characters.length <= most + expectInteger(leeway ?? 5)) return value;
      const kept = characters.slice(0, most - ending.length).join('');
      const cut = isSet(killWords) ? -1 : kept.lastIndexOf(' ');
      return (cut < 0 ? kept : kept.slice(0, cut)) + ending;
    },
  ),
  wordcount: strict([], (value) => toStr(value).match(/[\p{L}\p{N}_]+/gu)?.length ?? 0),
  wordwrap: strict(
    ['width', 'break_long_words', 'wrapstring', 'break_on_hyphens'],
    (value, [width = 79, breakLong = true, newline]) => {
      const most = Math.max(expectInteger(width), 1);
      const lines = splitLines(toStr(value)).flatMap((line) => wrap(line, most, isSet(breakLong)));
      return joinText(lines, expectString(newline ?? '\n'));
    },
  ),
  tojson: partial(['indent'], (value, [width = null]) => {
    const json = toJson(value, {
      sortKeys: true,
      indent: width === null ? undefined : expectInteger(width),
    });
    return withHolesOf(json, charsOf(json).replace(/[<>&']/g, unicodeEscape));
  }),
  urlencode: strict([], (value) => {
    if (!isMapping(value) && !Array.isArray(value))
      return quoteUrl(toStr(value)).replaceAll('%2F', '/');
    const pairs = (isMapping(value) ? pairsOf(value) : iterate(value)).map((pair) =>
      iterate(pair)
        .map((part) => quoteUrl(toStr(part)).replaceAll('%20', '+'))
        .join('='),
    );
    return joinText(pairs, '&');
  }),
  urlize: strict(undefined, (value) => linkUrls(escapeHtml(toStr(value)))),
  xmlattr: strict(['autospace'], (value, [autospace = true]) => {
    const attributes = pairsOf(value)
      .map(iterate)
      .flatMap(([name = null, item = null]) =>
        item === null || item instanceof Undefined
          ? []
          : `${escapeHtml(toStr(name))}="${escapeHtml(toStr(item))}"`,
      );
    return concat(
      isSet(autospace) && attributes.length > 0 ? ['', ...attributes] : attributes,
      ' ',
    );
  }),
});

function escapeHtml(chars: string): string {
  return chars.replace(/[&<>"']/g, (character) => ENTITIES.get(character) ?? character);
}

function stripTags(chars: string): string {
  const words = chars
    .replace(/<[^<>]*>/g, '')
    .trim()
    .replace(/\s+/g, ' ');
  return words.replace(/&#?\w{1,4};/g, (entity) => CHARACTERS.get(entity) ?? entity);
}

function linkUrls(html: string): string {
  spendOnBulk(html.length * 8);
  const linked = html.replace(/\b(?:https?:\/\/|www\.)\S+/g, (word) => {
    const url = charsOf(strip(word, '.,)', 'end'));
    const target = url.startsWith('www.') ? `https://${url}` : url;
    return `<a href="${target}" rel="noopener">${url}</a>${word.slice(url.length)}`;
  });
  checkTextLength(linked.length);
  return linked;
}

function quoteUrl(chars: string): string {
  checkTextLength(chars.length * 3);
  spendOnBulk(chars.length * 8);
  return encodeURIComponent(chars.replace(/\p{Cs}/gu, '\uFFFD')).replace(
    /[!'()*]/g,
    (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}

function indent(text: Str, width: Value, first: boolean, blank: boolean): Str {
  if (!isStr(width)) checkTextLength(expectInteger(width));
  const margin = isStr(width) ? charsOf(width) : ' '.repeat(Math.max(expectInteger(width), 0));
  const lines = splitLines(`${charsOf(text)}\n`).map((line, index) =>
    (index === 0 ? first : blank || line !== '') ? margin + line : line,
  );
  return withHolesOf(text, charsOf(joinText(lines, '\n')));
}

function wrap(paragraph: string, width: number, breakLong: boolean): string[] {
  const lines: string[] = [];
  let line = '';
  for (let chunk of paragraph.match(/\s+|[^\s-]+-*|-+/g) ?? []) {
    while (line.length + chunk.length > width && (line || (breakLong && chunk.trim()))) {
      const taken = breakLong && chunk.length > width ? Math.max(width - line.length, 0) : 0;
      lines.push((line + chunk.slice(0, taken)).trimEnd());
      line = '';
      chunk = chunk.slice(taken).trimStart();
    }
    line += chunk;
  }
  return line || lines.length === 0 ? [...lines, line.trimEnd()] : lines;
}
