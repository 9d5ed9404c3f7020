import type { Kind, Signature } from './translation';

/** One way to call some functions. */
export interface Overload extends Signature {
  readonly names: readonly string[];
  readonly fits: (arity: number) => boolean;
  readonly template: string;
}

/** Reads lines such as `lower lcase (text) text = lower($1)`. `text...` is one text or more. */
export function overloads(table: string): Overload[] {
  return table
    .trim()
    .split('\n')
    .map((line) => {
      const [, names, parameters = '', result = '', template] =
        /^\s*(.+?) \((.*?)\) (\w+) = (.+)$/.exec(line) ?? [];
      const kindOf = (word: string): Kind => {
        const kind = KINDS[word];
        if (!kind) throw new Error(`no such kind in: ${line}`);
        return kind;
      };
      if (!names || !template) throw new Error(`not an overload: ${line}`);
      const takes = (parameters.match(/\w+/g) ?? []).map(kindOf);
      const fits = (arity: number) =>
        parameters.endsWith('...') ? arity >= takes.length : arity === takes.length;
      return { names: names.split(' '), takes, gives: kindOf(result), fits, template };
    });
}

export function overloadOf(
  table: readonly Overload[] | undefined,
  name: string,
  arity: number,
): Overload | undefined {
  return table?.find(({ names, fits }) => fits(arity) && names.includes(name));
}

const KINDS: Readonly<Record<string, Kind>> = {
  text: 'VARCHAR',
  int: 'BIGINT',
  real: 'DOUBLE',
  bool: 'BOOLEAN',
  date: 'DATE',
  stamp: 'TIMESTAMP',
  time: 'TIME',
  span: 'INTERVAL',
  texts: 'VARCHAR[]',
  ints: 'BIGINT[]',
  dates: 'DATE[]',
  stamps: 'TIMESTAMP[]',
  num: 'number',
  moment: 'moment',
  T: 'same',
  list: 'list',
  any: 'any',
};
