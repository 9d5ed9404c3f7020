import { Document, isMap, isNode, isScalar, isSeq, type Node as YamlNode } from 'yaml';
import type { Project } from '../../project/project';
import { SETTINGS_FILE, type Settings } from '../../project/settings';
import { parseYamlTree } from '../../project/yaml-data';
import { applied, type Edit } from '../../text/edit';
import type { Lines } from '../../text/lines';
import type { Span } from '../../text/span';

export type Waiver = Settings['waivers'][number];

export function settingsFileOf({ root }: Project): string {
  return `${root}/${SETTINGS_FILE}`;
}

export function hasExpired({ until }: Waiver, now: number): boolean {
  return until !== undefined && until < new Date(now).toISOString().slice(0, 10);
}

/** Adds a waiver and leaves the rest as it is written. Undefined if the file's form defeats that. */
export function addingWaiver(lines: Lines, waiver: Waiver): Edit | undefined {
  const { text, ending } = lines;
  const document = new Document(waiver, { version: '1.1' });
  if (isMap(document.contents)) document.contents.flow = true;
  const entry = document.toString({ lineWidth: 0, directives: false }).trim();
  const insert = (at: number, added: string): Edit => ({ start: at, end: at, text: added });
  const afterLine = (offset: number, added: string) =>
    insert(lines.span(lines.lineAt(offset)).end, ending + added);

  const { key, list, items } = waiversIn(text);
  const [first, last] = [items[0], items.at(-1)];
  let edit: Edit;
  if (!key) {
    const gap = text === '' || /[\r\n]$/.test(text) ? '' : ending;
    edit = insert(text.length, `${gap}waivers:${ending}  - ${entry}${ending}`);
  } else if (list?.flow) {
    edit = last ? insert(last.end, `, ${entry}`) : insert(list.end - 1, entry);
  } else if (first && last) {
    const indent = /^\s*/.exec(lines.line(lines.lineAt(dashOf(first, text))))?.[0] ?? '';
    edit = afterLine(last.end, `${indent}- ${entry}`);
  } else {
    edit = afterLine(key.end, `  - ${entry}`);
  }
  return countAfter(text, edit) === items.length + 1 ? edit : undefined;
}

export function removingWaiver(lines: Lines, index: number): Edit | undefined {
  const { key, list, items } = waiversIn(lines.text);
  const [before, item, after] = [items[index - 1], items[index], items[index + 1]];
  if (!key || !item) return undefined;
  let span: Span;
  if (list?.flow) {
    span = after
      ? { start: item.start, end: after.start }
      : { ...item, start: before?.end ?? item.start };
  } else {
    const line = lines.lineAt(dashOf(item, lines.text));
    const withKey = items.length === 1 && lines.lineAt(key.start) === line - 1;
    const start = lines.span(withKey ? line - 1 : line).start;
    span = { start, end: lines.span(lines.lineAt(item.end) + 1).start };
  }
  const edit = { ...span, text: '' };
  return countAfter(lines.text, edit) === items.length - 1 ? edit : undefined;
}

function waiversIn(text: string) {
  const { contents, errors } = parseYamlTree(text);
  const pair = isMap(contents)
    ? contents.items.findLast(({ key }) => isScalar(key) && key.value === 'waivers')
    : undefined;
  const spanOf = ({ range }: YamlNode): Span => {
    const [start = 0, end = 0] = range ?? [];
    return { start, end: start + text.slice(start, end).trimEnd().length };
  };
  const list = isSeq(pair?.value) ? pair.value : undefined;
  return {
    sound: errors.length === 0,
    key: pair && spanOf(pair.key),
    list: list && { ...spanOf(list), flow: list.flow === true },
    items: list?.items.filter(isNode).map(spanOf) ?? [],
  };
}

function dashOf(item: Span, text: string): number {
  return text.lastIndexOf('-', item.start - 1);
}

function countAfter(text: string, edit: Edit): number | undefined {
  const { sound, items } = waiversIn(applied(text, [edit]));
  return sound ? items.length : undefined;
}
