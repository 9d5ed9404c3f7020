/** A value or a condition, in terms of the parents' columns. No alias or CTE is left in it. */
export interface Term {
  readonly op: string;
  readonly parts: readonly Term[];
  /** The order of the parts means nothing. */
  readonly unordered?: true;
  /** For a parent's column, whose `op` is its name: a node's id, a table's name or `ANY_TABLE`. */
  readonly table?: string;
  /** For a union's column, which has a part for each arm: the union, by identity. */
  readonly union?: object;
}

/** Several open relations might have the column. */
export const ANY_TABLE = '?';

export const term = (op: string, ...parts: Term[]): Term => ({ op, parts });

export const unordered = (op: string, parts: readonly Term[]): Term => ({
  op,
  parts,
  unordered: true,
});

export const UNKNOWN = term('#hole');
export const TRUE = term('true');

/** AND or OR, with nested ones of its kind spread out. */
export function joined(op: 'and' | 'or', parts: readonly Term[]): Term {
  const flat = parts.flatMap((part) => (isOperator(part, op) ? part.parts : [part]));
  const kept = op === 'and' ? flat.filter((part) => part !== TRUE) : flat;
  return kept.length > 1 ? unordered(op, kept) : (kept[0] ?? TRUE);
}

/** A column may be named as an operator is. */
export function isOperator({ op, table }: Term, name: string): boolean {
  return op === name && table === undefined;
}

/** A term and all its parts, each once. */
export function termsIn(root: Term): Term[] {
  const found = new Set([root]);
  for (const each of found) for (const part of each.parts) found.add(part);
  return [...found];
}

/** Replaces parts, outermost first. What is shared stays shared. */
export function rewriter(replace: (part: Term) => Term | undefined): (root: Term) => Term {
  const done = new Map<Term, Term>();
  const rewrite = (part: Term): Term => {
    const result =
      done.get(part) ??
      replace(part) ??
      (part.parts.length === 0 ? part : { ...part, parts: part.parts.map(rewrite) });
    done.set(part, result);
    return result;
  };
  return rewrite;
}

/** Numbers terms so that those that mean the same, or were said to be equal, share a number. */
export class Numbering {
  private readonly byText = new Map<string, number>();
  private readonly known = new Map<Term, number>();
  private readonly merged = new Map<number, number>();

  constructor(private readonly ignoresTables = false) {}

  of(root: Term): number {
    let number = this.known.get(root);
    if (number === undefined) {
      number = this.first(root);
      this.known.set(root, number);
    }
    for (let next = this.merged.get(number); next !== undefined; next = this.merged.get(number))
      number = next;
    return number;
  }

  equate(pairs: readonly (readonly Term[])[]): this {
    for (const pair of pairs) {
      const [a, b] = pair.map((part) => this.of(part));
      if (a !== undefined && b !== undefined && a !== b)
        this.merged.set(Math.max(a, b), Math.min(a, b));
    }
    this.known.clear();
    return this;
  }

  private first({ op, parts, table, unordered: anyOrder, union }: Term): number {
    let numbers = parts.map((part) => this.of(part));
    if (union || op === 'and' || op === 'or') {
      numbers = [...new Set(numbers)];
      if (numbers.length === 1 && numbers[0] !== undefined) return numbers[0];
    }
    if (anyOrder) numbers.sort((a, b) => a - b);
    const owner = table !== undefined && this.ignoresTables ? ANY_TABLE : table;
    const text = `${owner ?? ''}\n${op}\n${numbers.join()}`;
    const number = this.byText.get(text) ?? this.byText.size;
    this.byText.set(text, number);
    return number;
  }
}
