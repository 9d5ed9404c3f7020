import { asText } from './data';
import type { Data, DataMap } from './node';
import type { Reference } from './rendering';

/** A call whose arguments are written out. One that is not a literal is undefined. */
export interface LiteralCall {
  readonly name: string;
  readonly positional: readonly (Data | undefined)[];
  readonly named: DataMap;
}

const TOKEN =
  /#.*|"""[^]*?"""|'''[^]*?'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[\p{L}\p{N}_.]+|\S/gu;
const CONSTANTS = new Map<string, Data>([
  ['true', true],
  ['false', false],
  ['none', null],
]);

/** The first `ref(...)` or `source(...)` in a YAML value. */
export function referenceIn(value: Data | undefined): Reference | undefined {
  const [call] = literalCalls(asText(value) ?? '', ['ref', 'source']);
  return call && referenceOf(call);
}

export function referenceOf({ name, positional, named }: LiteralCall): Reference | undefined {
  const [first, second] = positional.map(asText);
  if (first === undefined || positional.includes(undefined)) return undefined;
  if (name.endsWith('source')) {
    return second === undefined ? undefined : { kind: 'source', sourceName: first, name: second };
  }
  const version = asText(named.v ?? named.version);
  return second === undefined
    ? { kind: 'ref', name: first, version }
    : { kind: 'ref', name: second, packageName: first, version };
}

/** Finds calls by name in Python or a Jinja expression, outside its strings and comments. */
export function literalCalls(code: string, names: readonly string[]): LiteralCall[] {
  const tokens = (code.match(TOKEN) ?? []).filter((token) => !token.startsWith('#'));
  const calls: LiteralCall[] = [];
  for (let index = 0; index < tokens.length; index++) {
    const name = tokens[index] ?? '';
    if (!names.includes(name) || tokens[index + 1] !== '(') continue;
    const { items, end } = splitItems(tokens, index + 2);
    const isNamed = (item: readonly string[]) => item[1] === '=';
    calls.push({
      name,
      positional: items.filter((item) => !isNamed(item)).map(literal),
      named: Object.fromEntries(
        items.filter(isNamed).flatMap(([key = '', , ...rest]) => {
          const value = literal(rest);
          return value === undefined ? [] : [[key, value]];
        }),
      ),
    });
    index = end;
  }
  return calls;
}

/** The comma-separated items from `start` to the bracket that closes them. */
function splitItems(tokens: readonly string[], start: number) {
  const items: string[][] = [[]];
  let end = start;
  for (let depth = 0; end < tokens.length; end++) {
    const token = tokens[end] ?? '';
    if ('([{'.includes(token)) depth++;
    else if (')]}'.includes(token) && --depth < 0) break;
    if (token === ',' && depth === 0) items.push([]);
    else items.at(-1)?.push(token);
  }
  return { items: items.filter((item) => item.length > 0), end };
}

function literal(tokens: readonly string[]): Data | undefined {
  if (tokens[0] !== '[') return scalar(tokens);
  const { items, end } = splitItems(tokens, 1);
  const values = items.map(scalar);
  const isWhole = end === tokens.length - 1;
  return isWhole && values.every((value) => value !== undefined) ? values : undefined;
}

function scalar([token, ...rest]: readonly string[]): Data | undefined {
  if (token === undefined || rest.length > 0) return undefined;
  if (/^["']/.test(token)) return token.slice(1, -1);
  return /^\d+(\.\d+)?$/.test(token) ? Number(token) : CONSTANTS.get(token.toLowerCase());
}
