import type { Dialect } from '../../sql/dialects';
import type { Name } from '../../sql/syntax';

/** A name as written. A column is one too. */
export interface Spelling {
  readonly name: string;
  readonly quoted?: boolean;
}

export const UNNAMED: Spelling = { name: '' };

/** Finds things by name: by the dialect's case folding if that matches any, else in any case. */
export class NameMap<Value> {
  private readonly spellings: Spelling[] = [];
  private readonly values: Value[] = [];
  /** Most maps are never asked, so the index is built on demand. */
  private index: Map<string, number | number[]> | undefined;
  private indexed = 0;

  constructor(private readonly dialect: Dialect) {}

  add(spelling: Spelling, value: Value): void {
    this.spellings.push(spelling);
    this.values.push(value);
  }

  all(spelling: Spelling): readonly Value[] {
    const found = this.positionsOf(spelling);
    if (found === undefined) return NOTHING;
    if (typeof found === 'number') return this.values.slice(found, found + 1);
    return found.flatMap((position) => this.values.slice(position, position + 1));
  }

  first(spelling: Spelling): Value | undefined {
    return this.pick(spelling, 0);
  }

  last(spelling: Spelling): Value | undefined {
    return this.pick(spelling, -1);
  }

  private pick(spelling: Spelling, end: 0 | -1): Value | undefined {
    const found = this.positionsOf(spelling);
    const position = typeof found === 'object' ? found.at(end) : found;
    return position === undefined ? undefined : this.values[position];
  }

  private positionsOf(spelling: Spelling): number | readonly number[] | undefined {
    const { spellings, dialect } = this;
    if (spellings.length === 0) return undefined;
    this.index ??= new Map();
    for (; this.indexed < spellings.length; this.indexed++) {
      const key = keyOf(spellings[this.indexed] ?? UNNAMED);
      const before = this.index.get(key);
      if (typeof before === 'object') before.push(this.indexed);
      else this.index.set(key, before === undefined ? this.indexed : [before, this.indexed]);
    }
    const found = this.index.get(keyOf(spelling));
    if (typeof found !== 'object' || dialect.folding === 'none') return found;
    const exact = found.filter((position) => sameName(spellings[position], spelling, dialect));
    return exact.length > 0 ? exact : found;
  }
}

const NOTHING: readonly never[] = [];

export function spellingOf(name: Name): Spelling {
  return name.unknown ? UNNAMED : { name: name.text, quoted: name.quoted };
}

export function keyOf(spelling: Spelling): string {
  return spelling.name.toLowerCase();
}

export function sameName(one: Spelling | undefined, other: Spelling, dialect: Dialect): boolean {
  if (!one) return false;
  if (dialect.folding === 'none') return keyOf(one) === keyOf(other);
  return storedName(one, dialect) === storedName(other, dialect);
}

/** The name as the engine keeps it. */
export function storedName({ name, quoted }: Spelling, { folding }: Dialect): string {
  if (quoted || folding === 'none') return name;
  return folding === 'upper' ? name.toUpperCase() : name.toLowerCase();
}
