import type { Token } from '../../sql/tokenize';
import { GRAMMARS } from './load-parser.cjs';

export type Grammar = keyof typeof GRAMMARS;

/** A node of node-sql-parser's tree, whose shape differs between its grammars. */
export type Tree = Readonly<Record<string, unknown>>;

/** One statement's tree, from the first grammar that accepts it. */
export function parseStatement(
  write: (grammar: Grammar) => string,
  grammars: readonly Grammar[],
): Tree | undefined {
  for (const database of grammars) {
    const { Parser } = GRAMMARS[database]();
    try {
      const [tree, ...others] = treesIn(new Parser().astify(write(database), { database }));
      // Its T-SQL grammar takes any run of words for assignments, which have no type.
      if (typeof tree?.type === 'string' && others.length === 0) return tree;
    } catch {
      continue;
    }
  }
  return undefined;
}

/** Tokens as a grammar spells them. Parameters become a literal, as each driver has its own. */
export function spell(tokens: readonly Token[], grammar: Grammar): string {
  return tokens
    .map(({ kind, text, key, start }, index) => {
      const gap = tokens[index - 1]?.end === start ? '' : ' ';
      if (kind === 'quoted') return gap + quote(text, grammar);
      if (kind === 'string' || kind === 'binary') return `${gap}''`;
      return gap + (kind === 'parameter' || kind === 'hole' || key === '?' ? '1' : text);
    })
    .join('');
}

export function quote(name: string, grammar: Grammar): string {
  return { postgresql: `"${name}"`, mysql: `\`${name}\``, transactsql: `[${name}]` }[grammar];
}

/** A node, a list of nodes, or nothing. */
export function treesIn(value: unknown): Tree[] {
  if (Array.isArray(value)) return value.flatMap(treesIn);
  return typeof value === 'object' && value !== null ? [value as Tree] : [];
}

/** A name, however deeply the grammar wraps it. */
export function nameIn(value: unknown): string | undefined {
  if (typeof value === 'string') return value;
  const [tree] = treesIn(value);
  return tree && nameIn(tree.column ?? tree.expr ?? tree.value);
}
