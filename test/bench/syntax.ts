import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dialectOf, DIALECTS, type Dialect } from '../../server/src/sql/dialects';
import { parseQuery } from '../../server/src/sql/parse';
import type { Fault } from '../../server/src/sql/syntax';
import { tokenize, type Token } from '../../server/src/sql/tokenize';

/** Parses the queries in a folder laid out as SQLFluff's fixtures are: `<dialect>/*.sql`. */
export function measureSyntax(folder: string): SyntaxCount[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => measureFolder(join(folder, entry.name), entry.name));
}

export interface SyntaxCount {
  readonly folder: string;
  /** The dialect that it was read in: `generic` if Grainline has none for it. */
  readonly dialect: string;
  readonly queries: number;
  readonly parsed: number;
  readonly failures: readonly { file: string; query: string; fault: Fault }[];
}

const QUERY_STARTS = new Set(['select', 'with', 'from', 'values', '(']);

function measureFolder(path: string, folder: string): SyntaxCount {
  const dialect = dialectOf(folder === 'sparksql' ? 'spark' : folder) ?? DIALECTS.generic;
  const queries = readdirSync(path)
    .filter((file) => file.endsWith('.sql'))
    .flatMap((file) =>
      queriesIn(readFileSync(join(path, file), 'utf8'), dialect).map((query) => ({ file, query })),
    );
  const failures = queries.flatMap(({ file, query }) => {
    const parsed = parseQuery(query, dialect);
    return 'fault' in parsed ? [{ file, query, fault: parsed.fault }] : [];
  });
  const parsed = queries.length - failures.length;
  return { folder, dialect: dialect.name, queries: queries.length, parsed, failures };
}

function queriesIn(text: string, dialect: Dialect): string[] {
  const statements: Token[][] = [[]];
  for (const token of tokenize(text, dialect)) {
    if (token.key === ';') statements.push([]);
    else statements.at(-1)?.push(token);
  }
  return statements.flatMap((tokens) => {
    const [first] = tokens;
    return first && QUERY_STARTS.has(first.key)
      ? [text.slice(first.start, tokens.at(-1)?.end)]
      : [];
  });
}
