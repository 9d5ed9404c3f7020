import { isAlias, isCollection, isMap, isNode, isScalar, isSeq, stringify, visit } from 'yaml';
import type { Alias, Document, Pair, YAMLMap, YAMLSeq } from 'yaml';
import { isList, isMap as isDataMap } from '../../project/data';
import type { Data, YamlPath } from '../../project/node';
import { parseYamlTree } from '../../project/yaml-data';
import { reindent } from '../../project/yaml-indentation';
import type { Edit } from '../../text/edit';
import { Lines } from '../../text/lines';

/**
 * The insertion that adds an item to the list at `path`, whose last key may be missing or empty.
 * Undefined if the way there leads through an alias, or through an anchor that something uses.
 */
export function appendToList(text: string, path: YamlPath['path'], item: Data): Edit | undefined {
  return editOf(text, ({ top, writer, isShared }) => {
    const key = path.at(-1);
    let holder = top;
    for (const step of path.slice(0, -1)) {
      holder = childOf(holder, step);
      if (isShared(holder)) return undefined;
    }
    if (!isMap(holder) || typeof key !== 'string') return undefined;
    const pair = pairOf(holder, key);
    if (isShared(pair?.value)) return undefined;
    if (!pair) return writer.addKey(holder, key, [item]);
    return isSeq(pair.value) ? writer.addItem(pair.value, item) : writer.fill(holder, pair, [item]);
  });
}

/**
 * The edit that gives `path` a value, making the mappings on the way. An alias of a mapping
 * becomes a merge. Undefined if the way leads through an anchor that something uses.
 */
export function setValue(text: string, path: YamlPath['path'], value: Data): Edit | undefined {
  return editOf(text, ({ top, writer, isShared }) => {
    const from = (depth: number) =>
      path.slice(depth).reduceRight<Data>((inner, key) => ({ [key]: inner }), value);
    let holder = top;
    for (const [depth, step] of path.entries()) {
      if (isAlias(holder)) return writer.merge(holder, String(step), from(depth + 1));
      if (isShared(holder)) return undefined;
      if (isMap(holder)) {
        const pair = pairOf(holder, step);
        if (!pair) return writer.addKey(holder, String(step), from(depth + 1));
        if (isScalar(pair.value) && pair.value.value === null)
          return writer.fill(holder, pair, from(depth + 1));
      }
      holder = childOf(holder, step);
    }
    if (isAlias(holder)) return writer.replace(holder, flowOf(value));
    if (!isScalar(holder) || isShared(holder) || typeof value !== 'string') return undefined;
    if (holder.type === 'QUOTE_SINGLE')
      return writer.replace(holder, `'${value.replaceAll("'", "''")}'`);
    return writer.replace(holder, holder.type === 'PLAIN' ? plainOf(value) : JSON.stringify(value));
  });
}

interface Editable {
  readonly top: unknown;
  readonly writer: Writer;
  readonly isShared: (node: unknown) => boolean;
}

function editOf(text: string, make: (file: Editable) => Edit | undefined): Edit | undefined {
  const source = reindent(text);
  const document = parseYamlTree(source.text);
  if (document.errors.length > 0) return undefined;
  const lines = new Lines(source.text);
  const shared = usedAnchors(document);
  const edit = make({
    top: document.contents,
    writer: new Writer(lines, layoutOf(document, lines)),
    isShared: (node) =>
      isAlias(node) || (isNode(node) && node.anchor !== undefined && shared.has(node.anchor)),
  });
  return (
    edit && { ...edit, start: source.toOriginal(edit.start), end: source.toOriginal(edit.end) }
  );
}

/** A whole file that holds a value. */
export function yamlFile(value: Data, ending: string): string {
  return [...blockOf(value, USUAL_LAYOUT), ''].join(ending);
}

interface Layout {
  /** How far a mapping stands in from its key. */
  readonly step: number;
  /** How far a list's dashes stand in from its key. */
  readonly dashIndent: number;
  /** A dash and the spaces after it. */
  readonly dash: string;
  /** Lists of tests are written in brackets. */
  readonly flowTests: boolean;
}

const USUAL_LAYOUT: Layout = { step: 2, dashIndent: 2, dash: '- ', flowTests: false };
const TEST_KEYS = ['tests', 'data_tests'];

class Writer {
  constructor(
    private readonly lines: Lines,
    private readonly layout: Layout,
  ) {}

  addItem(list: YAMLSeq, item: Data): Edit {
    if (list.flow) return this.inBrackets(list, flowOf(item));
    return this.below(list, this.columnOf(list), blockOf([item], this.layout));
  }

  addKey(map: YAMLMap, key: string, value: Data): Edit {
    if (map.flow) return this.inBrackets(map, `${key}: ${flowOf(value)}`);
    const column = this.columnOf(map.items[0]?.key);
    return this.below(map, column, blockOf({ [key]: value }, this.layout));
  }

  /** Gives a value to a key that has none. */
  fill(map: YAMLMap, { key, value }: Pair, given: Data): Edit | undefined {
    if (!isScalar(value) || value.value !== null || !value.range) return undefined;
    const [start, end] = value.range;
    if (end > start) return { start, end, text: flowOf(given) };
    if (map.flow) return undefined;
    if (typeof given !== 'object') {
      const at = this.lines.text.indexOf(':', this.endOf(key)) + 1;
      return { start: at, end: at, text: ` ${flowOf(given)}` };
    }
    const { dashIndent, step } = this.layout;
    const column = this.columnOf(key) + (isList(given) ? dashIndent : step);
    return this.below(key, column, blockOf(given, this.layout));
  }

  merge(alias: Alias, key: string, value: Data): Edit {
    return this.replace(alias, `{ <<: *${alias.source}, ${key}: ${flowOf(value)} }`);
  }

  replace(node: unknown, text: string): Edit {
    return { start: startOf(node), end: this.endOf(node), text };
  }

  private inBrackets(collection: YAMLMap | YAMLSeq, text: string): Edit {
    const empty = collection.items.length === 0;
    const at = empty ? startOf(collection) + 1 : this.endOf(lastPartOf(collection));
    return { start: at, end: at, text: empty ? text : `, ${text}` };
  }

  /** After the node's last line, and so after any comment on that line. */
  private below(node: unknown, column: number, added: readonly string[]): Edit {
    const { lines } = this;
    const { end } = lines.span(lines.lineAt(this.endOf(node)));
    const text = added.map((line) => lines.ending + ' '.repeat(column) + line).join('');
    return { start: end, end, text };
  }

  /** A block's own range runs on over the comments and blank lines that follow it. */
  private endOf(node: unknown): number {
    let last = node;
    while (isCollection(last) && !last.flow) last = lastPartOf(last);
    const [start = 0, end = 0] = (isNode(last) && last.range) || [];
    return start + this.lines.text.slice(start, end).trimEnd().length;
  }

  private columnOf(node: unknown): number {
    return this.lines.positionAt(startOf(node)).character;
  }
}

function lastPartOf(collection: YAMLMap | YAMLSeq): unknown {
  if (isSeq(collection)) return collection.items.at(-1);
  const pair = collection.items.at(-1);
  const [start, end] = (isNode(pair?.value) && pair.value.range) || [];
  return start === end ? pair?.key : pair?.value;
}

function startOf(node: unknown): number {
  return (isNode(node) ? node.range?.[0] : undefined) ?? 0;
}

function childOf(node: unknown, step: string | number): unknown {
  return isSeq(node) ? node.items[Number(step)] : pairOf(node, step)?.value;
}

function pairOf(map: unknown, name: string | number): Pair | undefined {
  return isMap(map)
    ? map.items.findLast(({ key }) => isScalar(key) && key.value === name)
    : undefined;
}

function usedAnchors(document: Document): Set<string> {
  const used = new Set<string>();
  visit(document, {
    Alias(_key, { source }) {
      used.add(source);
    },
  });
  return used;
}

/** Each habit is taken from the first place where the file shows it. */
function layoutOf(document: Document, lines: Lines): Layout {
  const found: { -readonly [Key in keyof Layout]?: Layout[Key] } = {};
  const columnOf = (node: unknown) => lines.positionAt(startOf(node)).character;
  visit(document, {
    Pair(_key, { key, value }) {
      if (!isCollection(value) || !isScalar(key)) return;
      if (TEST_KEYS.includes(String(key.value))) found.flowTests ??= value.flow === true;
      const indent = columnOf(value) - columnOf(key);
      if (value.flow || indent < 0) return;
      if (isMap(value)) found.step ??= indent;
      else {
        found.dashIndent ??= indent;
        found.dash ??= /^- +(?=\w)/.exec(lines.line(lines.lineAt(startOf(value))).trimStart())?.[0];
      }
    },
  });
  return {
    step: found.step || found.dashIndent || USUAL_LAYOUT.step,
    dashIndent: found.dashIndent ?? USUAL_LAYOUT.dashIndent,
    dash: found.dash ?? USUAL_LAYOUT.dash,
    flowTests: found.flowTests ?? false,
  };
}

function blockOf(value: Data, layout: Layout): string[] {
  const indented = (width: number) => (line: string) => ' '.repeat(width) + line;
  if (isList(value)) {
    return value.flatMap((item) => {
      const [first = '', ...rest] = blockOf(item, layout);
      return [layout.dash + first, ...rest.map(indented(layout.dash.length))];
    });
  }
  if (!isDataMap(value)) return [flowOf(value)];
  return Object.entries(value).flatMap(([key, child = null]) => {
    const isScalars = isList(child) && child.every((item) => typeof item !== 'object');
    const inline = isScalars && (layout.flowTests || !TEST_KEYS.includes(key));
    if (inline || typeof child !== 'object') return [`${key}: ${flowOf(child)}`];
    const width = isList(child) ? layout.dashIndent : layout.step;
    return [`${key}:`, ...blockOf(child, layout).map(indented(width))];
  });
}

function flowOf(value: Data): string {
  if (isList(value)) return `[${value.map(flowOf).join(', ')}]`;
  if (isDataMap(value)) {
    const pairs = Object.entries(value).map(([key, child = null]) => `${key}: ${flowOf(child)}`);
    return `{ ${pairs.join(', ')} }`;
  }
  // dbt reads YAML 1.1, where a bare `on` or `no` is not text.
  const isBare = typeof value === 'string' && /^[\p{L}_][\p{L}\p{N}_.]*$/u.test(value);
  return isBare ? stringify(value, { version: '1.1' }).trim() : JSON.stringify(value);
}

/** Bare, unless that would lose something: YAML reads a bare 1.10 as 1.1. */
function plainOf(text: string): string {
  return /^\d+\.(?:0|\d*[1-9])$|^\d+\.\d+\.\d+$/.test(text) ? text : flowOf(text);
}
