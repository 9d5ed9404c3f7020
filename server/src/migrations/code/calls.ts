import type { Span } from '../../text/span';
import { is, type Code, type Language, type Piece } from './pieces';

export interface Call extends Span {
  readonly name: string;
  /** The word before the dot or arrow. */
  readonly receiver: string | undefined;
  readonly positional: readonly Code[];
  readonly named: ReadonlyMap<string, Code>;
  /** Its arguments as written, and Ruby's block. */
  readonly inside: Code;
  /** The call whose result it is made on. */
  readonly previous: Call | undefined;
  /** The calls made on its result. */
  readonly chain: Call[];
  /** The variable of `with ... as name`, or the parameter of its block or callback. */
  readonly binds: string | undefined;
}

const DOTS = ['.', '->', '::'];
const RUBY_ENDS = ['do', 'if', 'unless', ';', 'end', 'rescue'];
const KEYWORDS =
  /^(and|async|await|begin|case|catch|class|def|do|elif|else|elsif|end|fn|for|foreach|function|if|in|not|or|return|then|unless|use|when|while|with|yield)$/;

/** The outermost calls, in order. Brackets that are no call's arguments are looked into. */
export function callsIn(code: Code, language: Language): Call[] {
  const calls: Call[] = [];
  let previous: { readonly call: Call; readonly next: number } | undefined;
  for (let at = 0; at < code.length; at++) {
    const piece = code[at];
    if (piece?.kind === 'group') calls.push(...callsIn(piece.inside, language));
    if (piece?.kind !== 'word') continue;
    const isMember = DOTS.some((dot) => is(code[at - 1], dot));
    if (!isMember && KEYWORDS.test(piece.text)) continue;
    const parts =
      language === 'ruby' ? rubyParts(code, at, isMember) : bracketedParts(code, at, language);
    if (!parts) continue;
    const { list, block, next } = parts;
    const call: Call = {
      name: piece.text,
      receiver: isMember && code[at - 2]?.kind === 'word' ? code[at - 2]?.text : undefined,
      start: piece.start,
      end: parts.end,
      ...argumentsIn(list, language),
      inside: [...list, ...block],
      previous: isMember && previous?.next === at - 1 ? previous.call : undefined,
      chain: [],
      binds: parts.binds,
    };
    for (let link = call.previous; link; link = link.previous) link.chain.push(call);
    calls.push(call);
    previous = { call, next };
    at = next - 1;
  }
  return calls;
}

/** Splits at commas; `name=`, `name:` and `'name' =>` give a named one. */
export function argumentsIn(list: Code, language: Language): Pick<Call, 'positional' | 'named'> {
  const items: Piece[][] = [[]];
  for (const piece of list) {
    if (is(piece, ',')) items.push([]);
    else items.at(-1)?.push(piece);
  }
  const positional: Code[] = [];
  const named = new Map<string, Code>();
  for (const item of items) {
    const [key, sign] = item;
    if (!key) continue;
    const isNamed =
      language === 'python'
        ? (key.kind === 'word' && is(sign, '=')) || (key.kind === 'string' && is(sign, ':'))
        : (key.kind !== 'group' && is(sign, ':')) || (key.kind === 'string' && is(sign, '=>'));
    if (isNamed) named.set(key.text, item.slice(2));
    else positional.push(item);
  }
  return { positional, named };
}

/** The lines after the one at `at` that are indented further, as Python's and Ruby's blocks are. */
export function endOfBlock(code: Code, at: number, from = at + 1): number {
  let first = at;
  while (first > 0 && code[first]?.indent === undefined) first--;
  const indent = code[first]?.indent ?? 0;
  for (let end = from; end < code.length; end++) {
    const piece = code[end];
    if (piece?.indent !== undefined && piece.indent <= indent && !is(piece, 'rescue')) return end;
  }
  return code.length;
}

interface Parts {
  readonly list: Code;
  readonly block: Code;
  readonly end: number;
  /** The index of what follows the call. */
  readonly next: number;
  readonly binds: string | undefined;
}

function bracketedParts(code: Code, at: number, language: Language): Parts | undefined {
  const group = code[at + 1];
  if (!group || !is(group, '(')) return undefined;
  const plain = { list: group.inside, block: [], end: group.end, next: at + 2 };
  if (language === 'python' && is(code[at + 2], 'as') && is(code[at + 4], ':')) {
    const next = endOfBlock(code, at);
    return { ...plain, block: code.slice(at + 5, next), next, binds: code[at + 3]?.text };
  }
  const callback = argumentsIn(group.inside, language).positional.at(-1) ?? [];
  const parameters = callback.find((piece) => is(piece, '('))?.inside ?? [];
  const bare = callback.findIndex((piece) => is(piece, '=>')) - 1;
  const binds =
    callback[bare]?.kind === 'word' && !is(callback[bare - 1], ':')
      ? callback[bare]
      : parameters.find(({ text }) => language !== 'php' || text.startsWith('$'));
  return { ...plain, binds: binds?.text };
}

function rubyParts(code: Code, at: number, isMember: boolean): Parts | undefined {
  const [name, first] = [code[at], code[at + 1]];
  let next = at + 1;
  let list: Code = [];
  if (first && is(first, '(') && first.indent === undefined) [list, next] = [first.inside, at + 2];
  else if (first?.kind !== 'symbol' && !is(first, '{')) {
    const continues = (index: number) =>
      (code[index]?.indent === undefined || is(code[index - 1], ',')) &&
      !RUBY_ENDS.some((word) => is(code[index], word) && !is(code[index + 1], ':'));
    while (next < code.length && continues(next)) next++;
    list = code.slice(at + 1, next);
  } else if (first?.kind === 'symbol' && !(isMember && is(first, ';'))) return undefined;
  const end = code[next - 1]?.end ?? name?.end ?? 0;
  let block: Code = [];
  if (is(code[next], '{')) block = code[next++]?.inside ?? [];
  else if (is(code[next], 'do')) {
    const close = endOfBlock(code, at, next);
    [block, next] = [code.slice(next + 1, close), close];
  }
  const binds = is(block[0], '|') ? block[1]?.text : undefined;
  return { list, block: binds === undefined ? block : block.slice(3), end, next, binds };
}
