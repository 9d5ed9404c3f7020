import { isScalar, isSeq, parseAllDocuments, visit } from 'yaml';
import { loadEngine } from '../project/context/modules/load-engine.cjs';
import type { Span } from '../text/span';
import { isDefaultSchema, wordsIn, type TableName, type Unread } from './operation';

/** One entry of an include list: a regular expression for a whole, qualified name. */
export interface Included {
  readonly of: 'table' | 'column';
  readonly span: Span;
  /** The words that it spells out, in lower case. */
  readonly words: ReadonlySet<string>;
  matches(name: string): boolean;
}

export interface Connector {
  readonly entries: readonly Included[];
  readonly unread: readonly Unread[];
}

const LIST = /(?:^|[\s"'._])(table|column)[._](?:include[._]list|whitelist)\b/i;

export function mentionsIncludeList(text: string): boolean {
  return LIST.test(text) && (/debezium/i.test(text) || /include[._]list/i.test(text));
}

/** JSON is read as the YAML that it is. */
export function readConnector(text: string, format: 'properties' | 'yaml'): Connector {
  const unread: Unread[] = [];
  const lists = format === 'properties' ? listsInProperties(text) : listsInYaml(text, unread);
  const { RE2JS } = loadEngine();
  const entries = lists.flatMap(({ key, value, span: whole }) => {
    const of = LIST.exec(key)?.[1]?.toLowerCase() === 'table' ? 'table' : 'column';
    const written = [...text.slice(whole.start, whole.end).matchAll(ENTRY)];
    const patterns = value.match(ENTRY) ?? [];
    return patterns.flatMap((pattern, index): Included[] => {
      const place = written.length === patterns.length ? written[index] : undefined;
      const start = whole.start + (place?.index ?? 0);
      const span = place ? { start, end: start + place[0].length } : whole;
      try {
        const compiled = RE2JS.compile(pattern, RE2JS.CASE_INSENSITIVE);
        return [{ of, span, words: wordsIn(pattern), matches: (name) => compiled.matches(name) }];
      } catch {
        unread.push({ span, reason: `the pattern ${pattern} is not supported` });
        return [];
      }
    });
  });
  return { entries, unread };
}

/** The entry that spells out this table or column. A wildcard that covers it does not name it. */
export function entryNaming(
  { entries }: Connector,
  table: TableName,
  column?: string,
): Included | undefined {
  const tail = column === undefined ? table.name : `${table.name}.${column}`;
  const naming = entries
    .filter(({ of }) => of === (column === undefined ? 'table' : 'column'))
    .filter(({ words }) =>
      [table.name, column ?? table.name].every((name) => words.has(name.toLowerCase())),
    );
  const inSchema = (schema: string) => naming.find((entry) => entry.matches(`${schema}.${tail}`));
  if (table.schema !== undefined) return inSchema(table.schema);
  // The connector names schemas and the migration does not, so there must be only one to choose.
  const schemas = new Set(
    entries.flatMap((entry) => {
      const [first = ''] = entry.words;
      return entry.words.has(table.name.toLowerCase()) ? [first] : [];
    }),
  );
  const [only] = schemas.size === 1 ? schemas : [...schemas].filter(isDefaultSchema);
  return inSchema(only ?? 'public');
}

/** Commas part entries, except within a count such as `{1,3}`. */
const ENTRY = /(?![\\"'>|-](?:\s|$))(?:\{\d*,\d*\}|[^\s,"'])+/g;

interface List {
  readonly key: string;
  readonly value: string;
  readonly span: Span;
}

function listsInProperties(text: string): List[] {
  const lines = text.matchAll(/^[ \t]*([\w.-]+)[ \t]*[=: ][ \t]*((?:\\\r?\n|.)*)/gm);
  return [...lines].flatMap(({ 0: line, 1: key = '', 2: written = '', index }) => {
    if (!LIST.test(key)) return [];
    const value = written.replace(/\\\r?\n[ \t]*/g, '').replace(/\\(.)/g, '$1');
    const end = index + line.length;
    return [{ key, value, span: { start: end - written.length, end } }];
  });
}

function listsInYaml(text: string, unread: Unread[]): List[] {
  const lists: List[] = [];
  // JSON may be indented with tabs, and YAML may not.
  for (const document of parseAllDocuments(text.replaceAll('\t', ' '), { uniqueKeys: false })) {
    const [error] = document.errors;
    if (error) {
      const [start, end] = error.pos;
      unread.push({ span: { start, end }, reason: 'it is not valid JSON or YAML' });
      continue;
    }
    visit(document, {
      Pair(_, pair) {
        const key = isScalar(pair.key) ? String(pair.key.value) : '';
        if (!LIST.test(key)) return;
        for (const item of isSeq(pair.value) ? pair.value.items : [pair.value]) {
          if (!isScalar(item) || typeof item.value !== 'string' || !item.range) continue;
          const [start, end] = item.range;
          lists.push({ key, value: item.value, span: { start, end } });
        }
      },
    });
  }
  return lists;
}
