import {
  defineScalarTag,
  FAILSAFE_SCHEMA,
  floatYaml11Tag,
  intYaml11Tag,
  loadAll,
  mergeTag,
  NOT_RESOLVED,
  nullYaml11Tag,
  YAMLException,
} from 'js-yaml';
import { parseDocument, type Document } from 'yaml';
import { asMap, isMap } from './data';
import type { Host } from './host';
import type { Data, DataMap, Fault } from './node';
import { reindent } from './yaml-indentation';

/** A missing or empty file has no fields and no fault; a broken one has no fields. */
export interface YamlFile {
  readonly exists: boolean;
  readonly data: DataMap;
  readonly fault?: Fault;
}

export type YamlReader = (file: string) => YamlFile;

/** Values once every alias is written out. A large real file has a few tens of thousands. */
const MAX_EXPANDED_VALUES = 5_000_000;
/** Keeps recursive walks of the data far from the stack's limit. */
const MAX_DEPTH = 200;
/** For the slower parser, which counts nested uses by multiplying them. */
const MAX_ALIAS_USES = 100_000;
/** The quick parser names the option whose limit was passed. */
const PASSED_LIMIT = /max[A-Z]/;
const TOO_MANY_ALIASES = 'its aliases refer to themselves or expand to too many values';

/** As dbt's parser has them: YAML 1.1, except that `y` and `n` are text. */
const BOOLEANS = new Map(
  Object.entries({ true: true, yes: true, on: true, false: false, no: false, off: false }).flatMap(
    ([word, value]) =>
      [word, word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1)].map(
        (spelling) => [spelling, value] as const,
      ),
  ),
);

const SCHEMA = FAILSAFE_SCHEMA.withTags(
  nullYaml11Tag,
  defineScalarTag('tag:yaml.org,2002:bool', {
    implicit: true,
    implicitFirstChars: [...new Set([...BOOLEANS.keys()].map((word) => word.charAt(0)))],
    resolve: (source) => BOOLEANS.get(source) ?? NOT_RESOLVED,
    identify: (value) => typeof value === 'boolean',
  }),
  intYaml11Tag,
  floatYaml11Tag,
  mergeTag,
);

/** While an open file is broken, its last good fields stand, so that no test seems to be gone. */
export function forgivingReader(host: Host): YamlReader {
  const lastGood = new Map<string, DataMap>();
  return (file) => {
    const read = readYaml(file, host);
    if (!read.fault) lastGood.set(file, read.data);
    return read.fault && host.isOpen?.(file)
      ? { ...read, data: lastGood.get(file) ?? read.data }
      : read;
  };
}

export function readYaml(file: string, host: Pick<Host, 'read'>): YamlFile {
  const read = host.read(file);
  if (!read) return { exists: false, data: {} };
  if (read.text === undefined) {
    return { exists: true, data: {}, fault: { file, message: read.fault } };
  }
  const parsed = parse(read.text);
  if ('problem' in parsed) {
    const { problem, offset } = parsed;
    const start = Math.max(0, Math.min(offset, read.text.trimEnd().length - 1));
    const span = { start, end: Math.min(start + 1, read.text.length) };
    return { exists: true, data: {}, fault: { file, span, message: `Invalid YAML: ${problem}` } };
  }
  return { exists: true, data: asMap(parsed.value) };
}

/** The lenient parser's tree, which has a range on every node. */
export function parseYamlTree(text: string): Document.Parsed {
  // It does not end a line at a lone CR, as YAML does.
  return parseDocument(text.replace(/\r(?!\n)/g, '\n'), {
    version: '1.1',
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: 'error',
    customTags: (tags) => [
      {
        tag: 'tag:yaml.org,2002:bool',
        default: true,
        test: new RegExp(`^(?:${[...BOOLEANS.keys()].join('|')})$`),
        resolve: (source: string) => BOOLEANS.get(source),
      },
      ...tags.filter((tag) => typeof tag === 'string' || !/:(bool|timestamp)$/.test(tag.tag)),
    ],
  });
}

type Parsed = { readonly value: Data } | { readonly problem: string; readonly offset: number };

function parse(text: string): Parsed {
  const quick = parseQuickly(text);
  const parsed =
    'problem' in quick && !PASSED_LIMIT.test(quick.problem) ? retry(text, quick) : quick;
  if ('problem' in parsed || parsed.value === null) return parsed;
  if (!isMap(parsed.value)) return { problem: 'the top level must be a mapping', offset: 0 };
  const isBomb = text.includes('*') && expandedSize(parsed.value, new Map()) > MAX_EXPANDED_VALUES;
  return isBomb ? { problem: TOO_MANY_ALIASES, offset: 0 } : parsed;
}

function parseQuickly(text: string): Parsed {
  try {
    const documents = loadAll(text, {
      schema: SCHEMA,
      json: true,
      maxDepth: MAX_DEPTH,
      maxTotalMergeKeys: MAX_EXPANDED_VALUES,
    }) as Data[];
    return { value: documents.find((each) => each !== null) ?? null };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    return { problem: error.reason, offset: error.mark?.position ?? 0 };
  }
}

/** dbt reads some files that the quick parser refuses. */
function retry(original: string, refusal: Parsed): Parsed {
  const reindented = reindent(original);
  const parsed = reindented.text === original ? refusal : parseQuickly(reindented.text);
  if (!('problem' in parsed)) return parsed;
  const lenient = PASSED_LIMIT.test(parsed.problem) ? undefined : parseLeniently(reindented.text);
  return lenient ?? { problem: parsed.problem, offset: reindented.toOriginal(parsed.offset) };
}

function parseLeniently(text: string): Parsed | undefined {
  try {
    const tree = parseYamlTree(text);
    if (tree.errors.length > 0) return undefined;
    return { value: tree.toJS({ maxAliasCount: MAX_ALIAS_USES }) as Data };
  } catch {
    // An unknown alias or too many of them: the first parser's complaint stands.
    return undefined;
  }
}

function expandedSize(value: Data | undefined, sizes: Map<object, number>, depth = 0): number {
  if (typeof value !== 'object' || value === null) return 1;
  const known = sizes.get(value);
  if (known !== undefined) return known;
  if (depth > MAX_DEPTH) return Infinity;
  sizes.set(value, Infinity);
  let size = 1;
  for (const child of Object.values<Data | undefined>(value as DataMap)) {
    size += expandedSize(child, sizes, depth + 1);
  }
  sizes.set(value, size);
  return size;
}
