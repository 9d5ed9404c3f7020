/** A JavaScript regular expression that matches what a Python one does. */
export interface Translation extends Piece {
  readonly flags: string;
}

/** On a text of length n it can match in at most `choices` × n ^ `loops` ways. */
interface Piece {
  readonly text: string;
  readonly choices: number;
  readonly loops: number;
}

/** `flags` are Python's letters. Throws a `SyntaxError` that says what is wrong. */
export function translateRegex(source: string, flags: string): Translation {
  if (source.length > MAX_LENGTH) throw new SyntaxError(`it is over ${MAX_LENGTH} characters long`);
  return new Translator(source).translate(flags);
}

/** Keeps the translator's recursion, and V8's, within the stack. */
const MAX_DEPTH = 100;
const MAX_LENGTH = 20_000;

const CONTROLS: Readonly<Record<string, number>> = { a: 7, t: 9, n: 10, v: 11, f: 12, r: 13 };
/** The inside of a character class: in Unicode, then under the flag `a`. */
const CLASSES: Readonly<Record<string, readonly [string, string]>> = {
  d: ['\\p{Nd}', '0-9'],
  w: ['\\p{L}\\p{N}_', 'A-Za-z0-9_'],
  s: ['\\p{White_Space}\\x1c-\\x1f', ' \\t-\\r'],
};

class Translator {
  private at = 0;
  private depth = 0;
  private groups = 0;
  private atomics = 0;
  private readonly names = new Map<string, number>();
  /** Node 20 cannot ignore case in only a part of a pattern, so then each letter is spelt twice. */
  private readonly spellsCases: boolean;

  constructor(private readonly source: string) {
    this.spellsCases = /\(\?[a-z-]*i[a-z-]*:/.test(source);
  }

  translate(given: string): Translation {
    let flags = given;
    for (let set; (set = this.take(/\(\?([aimsux]+)\)/y));) flags += set[1] ?? '';
    const piece = this.alternatives(flags);
    if (this.at < this.source.length) this.fail('`)` closes nothing');
    return { ...piece, flags: flags.includes('i') && !this.spellsCases ? 'iu' : 'u' };
  }

  private alternatives(flags: string): Piece {
    const branches = [this.sequence(flags)];
    while (this.take(/\|/y)) branches.push(this.sequence(flags));
    return {
      text: branches.map(({ text }) => text).join('|'),
      choices: branches.reduce((sum, { choices }) => sum + choices, 0),
      loops: Math.max(...branches.map(({ loops }) => loops)),
    };
  }

  private sequence(flags: string): Piece {
    let [text, choices, loops] = ['', 1, 0];
    while (this.skipComments(flags) && !'|)'.includes(this.source.charAt(this.at))) {
      const piece = this.anchor(flags) ?? this.repeated(this.atom(flags), flags);
      text += piece.text;
      choices *= piece.choices;
      loops += piece.loops;
    }
    return { text, choices, loops };
  }

  /** Whether anything is left. */
  private skipComments(flags: string): boolean {
    this.take(flags.includes('x') ? /(?:\s|#.*|\(\?#[^)]*\))*/y : /(?:\(\?#[^)]*\))*/y);
    return this.at < this.source.length;
  }

  private repeated(atom: Piece, flags: string): Piece {
    this.skipComments(flags);
    const [, count, manner = ''] = this.take(/([*+?]|\{(?:\d+|\d*,\d*)\})([?+]?)/y) ?? [];
    if (count === undefined) return atom;
    const [least, most] = count.slice(1, -1).split(',');
    if (most && Number(least) > Number(most)) this.fail(`\`${count}\` counts backwards`);
    const greedy = `(?:${atom.text})${count.replace('{,', '{0,')}`;
    const text = manner === '+' ? this.atomic(greedy) : greedy + manner;
    if (count === '?') return { text, choices: atom.choices + 1, loops: atom.loops };
    const isAmbiguous = atom.choices > 1 || atom.loops > 0 || Number(least) > MAX_LENGTH;
    return { text, choices: isAmbiguous ? Infinity : 1, loops: 1 };
  }

  private anchor(flags: string): Piece | undefined {
    if (this.take(/\^/y)) return single(flags.includes('m') ? '(?<![^\\n])' : '^');
    if (this.take(/\$/y)) return single(flags.includes('m') ? '(?![^\\n])' : '(?=\\n?$)');
    const [, letter] = this.take(/\\([AZzbB])/y) ?? [];
    return letter === undefined ? undefined : single(anchorText(letter, flags));
  }

  private atom(flags: string): Piece {
    if (this.take(/\(/y)) return this.group(flags);
    if (this.take(/[*+?]|\{(?:\d+|\d*,\d*)\}/y)) this.fail('there is nothing to repeat');
    if (this.take(/\[/y)) return single(this.characterClass(flags));
    if (this.take(/\./y)) return single(flags.includes('s') ? '[^]' : '[^\\n]');
    const [, group] = this.take(/\\(?![0-7]{3})([1-9]\d?)/y) ?? [];
    if (group) return this.reference(Number(group));
    const named = this.namedClass(flags);
    if (named) return single(named);
    const point = this.character();
    return single(`[${this.range(point, point, flags)}]`);
  }

  private group(flags: string): Piece {
    const [, referred] = this.take(/\?P=([^)]*)\)/y) ?? [];
    if (referred !== undefined) return this.reference(this.names.get(referred) ?? Infinity);
    const [, look] = this.take(/\?(<?[=!])/y) ?? [];
    if (look) return this.rest(flags, (text) => `(?${look}${text})`);
    if (this.take(/\?>/y)) return this.rest(flags, (text) => this.atomic(text));
    const [, on, off = ''] = this.take(/\?([aimsux]*)(?:-([imsx]+))?:/y) ?? [];
    if (on !== undefined) {
      const inside = (flags + on).replace(/./g, (flag) => (off.includes(flag) ? '' : flag));
      return this.rest(inside, (text) => `(?:${text})`);
    }
    if (this.take(/\?[aimsux]+\)/y)) this.fail('flags such as `(?i)` must come first');
    if (this.take(/\?\(/y)) this.fail('Grainline does not support conditional groups');
    const [, name] = this.take(/\?P<([\p{L}_][\p{L}\p{N}_]*)>/uy) ?? [];
    if (name === undefined && this.take(/\?/y)) this.fail('Python has no such kind of group');
    const number = ++this.groups;
    if (name !== undefined) this.names.set(name, number);
    return this.rest(flags, (text) => `(?<g${number}>${text})`);
  }

  private rest(flags: string, wrap: (text: string) => string): Piece {
    if (++this.depth > MAX_DEPTH) this.fail('groups are nested too deeply');
    const inside = this.alternatives(flags);
    this.depth--;
    if (!this.take(/\)/y)) this.fail('`(` is not closed');
    return { ...inside, text: wrap(inside.text) };
  }

  /** A look-ahead is never entered again once it has matched. */
  private atomic(text: string): string {
    const name = `a${++this.atomics}`;
    return `(?=(?<${name}>${text}))\\k<${name}>`;
  }

  private reference(group: number): Piece {
    if (group > this.groups) this.fail('it refers to a group that it does not have');
    return { text: `\\k<g${group}>`, choices: 1, loops: 1 };
  }

  private characterClass(flags: string): string {
    const isNegated = this.take(/\^/y) !== undefined;
    const named: string[] = [];
    let ranges = '';
    do {
      if (this.at >= this.source.length) this.fail('`[` is not closed');
      const members = this.namedClass(flags);
      if (members) named.push(members);
      else {
        const from = this.character();
        const to = this.take(/-(?!\]|$)/y) ? this.character() : from;
        if (to < from) this.fail('a range of characters runs backwards');
        ranges += this.range(from, to, flags);
      }
    } while (!this.take(/\]/y));
    if (named.length === 0) return `[${isNegated ? '^' : ''}${ranges}]`;
    return `(?${isNegated ? '!' : '='}${[`[${ranges}]`, ...named].join('|')})[^]`;
  }

  private namedClass(flags: string): string | undefined {
    const [, letter] = this.take(/\\([dws])/iy) ?? [];
    return letter && classText(letter, flags);
  }

  private character(): number {
    const [code] = this.take(/\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U000[\da-fA-F]{5})/y) ?? [];
    if (code) return parseInt(code.slice(2), 16);
    const [, octal] = this.take(/\\([0-7]{1,3})/y) ?? [];
    if (octal) return parseInt(octal, 8);
    const [, letter] = this.take(/\\([a-zA-Z\d])/y) ?? [];
    if (letter === 'b') return 8;
    if (letter) return CONTROLS[letter] ?? this.fail(`\`\\${letter}\` is not a known escape`);
    const [, plain] = this.take(/(?:\\|(?!\\))([^])/uy) ?? [];
    return plain?.codePointAt(0) ?? this.fail('it ends in a backslash');
  }

  private range(from: number, to: number, flags: string): string {
    const spell = (point: number) => `\\u{${point.toString(16)}}`;
    let text = from === to ? spell(from) : `${spell(from)}-${spell(to)}`;
    if (!this.spellsCases || !flags.includes('i')) return text;
    for (let point = from; point <= Math.min(to, from + MAX_CASED_RANGE); point++) {
      const letter = String.fromCodePoint(point);
      for (const other of [letter.toLowerCase(), letter.toUpperCase()]) {
        if (other !== letter && other.length === 1) text += spell(other.charCodeAt(0));
      }
    }
    return text;
  }

  private take(token: RegExp): RegExpExecArray | undefined {
    token.lastIndex = this.at;
    const match = token.exec(this.source);
    if (match) this.at = token.lastIndex;
    return match ?? undefined;
  }

  private fail(reason: string): never {
    throw new SyntaxError(`${reason} (at character ${Math.max(this.at, 1)})`);
  }
}

/** No alphabet is longer. */
const MAX_CASED_RANGE = 128;

function single(text: string): Piece {
  return { text, choices: 1, loops: 0 };
}

function classText(letter: string, flags: string): string {
  const lower = letter.toLowerCase();
  return `[${letter === lower ? '' : '^'}${CLASSES[lower]?.[flags.includes('a') ? 1 : 0] ?? ''}]`;
}

function anchorText(letter: string, flags: string): string {
  if (letter === 'A') return '^';
  if (letter.toLowerCase() === 'z') return '$';
  const word = classText('w', flags);
  const boundary = `(?<=${word})(?!${word})|(?<!${word})(?=${word})`;
  return letter === 'b' ? `(?:${boundary})` : `(?!${boundary})`;
}
