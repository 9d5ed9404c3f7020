import { isAlias, isMap, isNode, isScalar, isSeq, visit } from 'yaml';
import type { Alias, Node as YamlNode, Pair, YAMLMap } from 'yaml';
import { touches, type Place, type Span } from '../text/span';
import type { Host } from './host';
import type { Fault, YamlPath } from './node';
import { parseYamlTree } from './yaml-data';
import { reindent, type Reindented } from './yaml-indentation';
import { parseRanges } from './yaml-ranges';

export interface Positions {
  /** Where the value is written, or the nearest value above it that exists. */
  locate(at: YamlPath): Place | undefined;
  /** The same, but the key of a mapping's entry. */
  locateKey(at: YamlPath): Place | undefined;
  pathAt(file: string, offset: number): YamlPath | undefined;
}

interface Tree {
  readonly top: unknown;
  readonly anchors: ReadonlyMap<Alias, YamlNode>;
  /** The text that was parsed. */
  readonly source: Reindented;
}

export function createPositions(host: Host): Positions {
  const trees = (parse: Parse) =>
    host.memo((file: string) => {
      const text = host.read(file)?.text;
      return text === undefined ? undefined : treeFrom(text, parse);
    });
  const treeOf = trees((text) => parseRanges(text) ?? parseLeniently(text));
  // A cursor may be in the space after a value, which only this parser's ranges take in.
  const lenientTreeOf = trees(parseLeniently);

  function place(at: YamlPath, part: 'key' | 'value'): Place | undefined {
    const tree = treeOf(at.file);
    if (!tree) return undefined;
    const { start, end } = spanAt(tree, at.path, part);
    return {
      file: at.file,
      start: tree.source.toOriginal(start),
      end: tree.source.toOriginal(end),
    };
  }

  return {
    locate: (at) => place(at, 'value'),
    locateKey: (at) => place(at, 'key'),
    pathAt(file, original) {
      const tree = lenientTreeOf(file);
      if (!tree) return undefined;
      const offset = tree.source.fromOriginal(original);
      return covers(tree.top, offset) ? { file, path: pathWithin(tree.top, offset) } : undefined;
    },
  };
}

export function faultAt(place: Place | undefined, file: string, message: string): Fault {
  return place
    ? { file, span: { start: place.start, end: place.end }, message }
    : { file, message };
}

type Parse = (text: string) => YamlNode | null;

const parseLeniently: Parse = (text) => parseYamlTree(text).contents;

function treeFrom(text: string, parse: Parse): Tree {
  const source = reindent(text);
  const top = parse(source.text);
  const anchors = new Map<Alias, YamlNode>();
  if (text.includes('*')) {
    const latest = new Map<string, YamlNode>();
    visit(top, {
      Node(_key, node) {
        const target = isAlias(node) ? latest.get(node.source) : undefined;
        if (target && isAlias(node)) anchors.set(node, target);
        else if (node.anchor) latest.set(node.anchor, node);
      },
    });
  }
  return { top, anchors, source };
}

function spanAt(tree: Tree, path: YamlPath['path'], part: 'key' | 'value'): Span {
  let span: Span = { start: 0, end: 0 };
  let current = tree.top;
  for (const step of path) {
    const parent = followed(tree, current);
    const pair = isMap(parent) ? entryOf(tree, parent, String(step), new Set()) : undefined;
    current = isSeq(parent) && typeof step === 'number' ? parent.items[step] : pair?.value;
    const [key, value] = [spanOf(tree, pair?.key), spanOf(tree, current)];
    const found = part === 'key' ? (key ?? value) : (value ?? key);
    if (!found) break;
    span = found;
  }
  return span;
}

function followed(tree: Tree, node: unknown): unknown {
  return isAlias(node) ? tree.anchors.get(node) : node;
}

/** The last of duplicate keys wins, and a key that is written out beats a merged one. */
function entryOf(tree: Tree, map: YAMLMap, name: string, seen: Set<YAMLMap>): Pair | undefined {
  if (seen.has(map)) return undefined;
  seen.add(map);
  const written = map.items.findLast((pair) => keyOf(pair) === name);
  if (written) return written;
  for (const pair of map.items.filter((each) => keyOf(each) === '<<')) {
    const merged = followed(tree, pair.value);
    for (const source of isSeq(merged) ? merged.items : [merged]) {
      const other = followed(tree, source);
      const found = isMap(other) ? entryOf(tree, other, name, seen) : undefined;
      if (found) return found;
    }
  }
  return undefined;
}

function keyOf({ key }: Pair): string | undefined {
  if (!isScalar(key)) return undefined;
  return typeof key.value === 'symbol' ? key.source : String(key.value);
}

function spanOf(tree: Tree, node: unknown): Span | undefined {
  if (!isNode(node) || !node.range) return undefined;
  const [start, end] = node.range;
  const length = tree.source.text.slice(start, end).trimEnd().length;
  return length > 0 ? { start, end: start + length } : undefined;
}

function covers(node: unknown, offset: number): boolean {
  if (!isNode(node) || !node.range) return false;
  return touches({ start: node.range[0], end: node.range[1] }, offset);
}

function pathWithin(node: unknown, offset: number): (string | number)[] {
  if (isSeq(node)) {
    const index = node.items.findLastIndex((item) => covers(item, offset));
    return index < 0 ? [] : [index, ...pathWithin(node.items[index], offset)];
  }
  if (!isMap(node)) return [];
  const pair = node.items.findLast(
    ({ key, value }) => covers(key, offset) || covers(value, offset),
  );
  const key = pair && keyOf(pair);
  if (!pair || key === undefined) return [];
  return key === '<<' ? [] : [key, ...pathWithin(pair.value, offset)];
}
