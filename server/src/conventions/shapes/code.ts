import { z } from 'zod';
import { counted } from '../../../../shared/src/counted';
import type { Code, Resource } from '../../project/resources/resource';
import type { Span } from '../../text/span';
import type { CheckContext, Outcome } from '../check';
import { compilePattern, multilinePattern, type Pattern } from '../pattern';
import { limit } from './counts';
import { inCode } from './places';
import { shape } from './shape';

export function withoutPattern<Kind extends 'model' | 'macro'>(on: Kind) {
  return shape({
    summary: `A ${on}'s code does not match a pattern.`,
    on,
    parameters: z.object({ regexp_pattern: multilinePattern }),
    check: (resource: Resource, { regexp_pattern: banned }, context) =>
      onCode(resource, context, function* (code) {
        const match = banned.prefix(code.text);
        if (!match) return;
        const span = coreOf(banned)?.search(code.text) ?? match;
        const message = `The code of \`${resource.label}\` matches the banned pattern \`${banned.source}\`.`;
        const isBlank = code.text.slice(span.start, span.end).trim() === '';
        yield { message, at: isBlank ? undefined : inCode(code, span) };
      }),
  });
}

export function withFewLines<Kind extends 'model' | 'macro'>(on: Kind) {
  return shape({
    summary: `A ${on}'s code has at most a number of lines.`,
    on,
    parameters: z.object({ max_number_of_lines: limit(100) }),
    check: (resource: Resource, { max_number_of_lines: most }, context) =>
      onCode(resource, context, function* (code) {
        const lines = code.text.split('\n');
        if (lines.length <= most) return;
        const over: Span = {
          start: lines.slice(0, most).join('\n').length + 1,
          end: code.text.length,
        };
        yield {
          message: `\`${resource.label}\` has ${counted(lines.length, 'line')}. The limit is ${most}.`,
          at: inCode(code, over),
        };
      }),
  });
}

export function onCode(
  { id }: Resource,
  { resources }: CheckContext,
  check: (code: Code) => Iterable<Outcome>,
): Iterable<Outcome> {
  const code = resources.code(id);
  return code ? check(code) : [{ undecided: 'its code cannot be read' }];
}

const ANYTHING = String.raw`(?:\.|\[\\s\\S\])\*\??`;
const PADDING = String.raw`(?:${ANYTHING}|\(${ANYTHING}\))`;
const LEADING = new RegExp(String.raw`^((?:\(\?[a-z]+\))*)\^?${PADDING}`);
const TRAILING = new RegExp(String.raw`(?<!\\)${PADDING}\$?$`);

const cores = new WeakMap<Pattern, Pattern | undefined>();

/** Teams write `.*ifnull.*`, which matches a whole file. The part to mark is `ifnull`. */
function coreOf(padded: Pattern): Pattern | undefined {
  if (!cores.has(padded)) {
    try {
      const source = padded.source.replace(LEADING, '$1').replace(TRAILING, '');
      cores.set(padded, compilePattern(source, 's'));
    } catch (error) {
      // The padding was a group that the rest refers to.
      if (!(error instanceof SyntaxError)) throw error;
      cores.set(padded, undefined);
    }
  }
  return cores.get(padded);
}
