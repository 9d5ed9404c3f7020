import { load } from 'js-yaml';
import { splitBlocks } from '../../../jinja/blocks';
import { isWorthSearching } from '../../../project/discover';
import type { NodeId, YamlPath } from '../../../project/node';
import type { Place } from '../../../text/span';
import type { Analysis } from '../../analysis';
import { perAnalysis } from '../../per-analysis';
import { blanked, FILLER, oneLine, sentencesIn, type Passage, type Sentence } from './sentences';

/** A model's or a column's entry in YAML. */
export interface Described {
  readonly at?: YamlPath | undefined;
  readonly description?: string | undefined;
}

/** A description's sentences where they are written: in its YAML, or in a docs block it calls. */
export function sentencesOfDescription(analysis: Analysis, described: Described): Sentence[] {
  const place = placeOfDescription(analysis, described);
  if (!place) return [];
  const { file, start } = place;
  const text = unquotedScalar(analysis.lines(file).text.slice(start, place.end));
  const rendered = described.description ?? '';
  const sentences: Sentence[] = [];
  let from = 0;
  const readUpTo = (end: number) =>
    sentences.push(
      ...sentencesIn({ file, start: start + from, text: withoutTags(text.slice(from, end)) }),
    );
  for (const { 0: call, 1: name = '', index } of text.matchAll(DOC_CALL)) {
    readUpTo(index);
    from = index + call.length;
    // Packages may have blocks of one name. The one that dbt takes is in the rendered text.
    const block = docsBlocks(analysis, undefined)
      .get(name)
      ?.find((each) => rendered.includes(each.text.trim()));
    if (block) sentences.push(...sentencesIn({ ...block, text: withoutTags(block.text) }));
  }
  readUpTo(text.length);
  // A branch of an `if` that is not taken describes nothing.
  if (!text.includes('{%')) return sentences;
  return sentences.filter((each) => oneLine(rendered).includes(each.text));
}

/** Where the value is written. A version's may be its model's, and an alias's is at the anchor. */
export function placeOfDescription(
  analysis: Analysis,
  { at, description }: Described,
): Place | undefined {
  if (!at || !description) return undefined;
  const { project } = analysis;
  const { text } = analysis.lines(at.file);
  const holders = at.path.at(-2) === 'versions' ? [at.path, at.path.slice(0, -2)] : [at.path];
  for (const holder of holders) {
    const path = { file: at.file, path: [...holder, 'description'] };
    const [key, value] = [project.locate(path, 'key'), project.locate(path)];
    if (!key || !value || !/^["']?description["']?$/.test(text.slice(key.start, key.end))) continue;
    if (text[value.start] !== '*') return value;
    const anchor = `&${text.slice(value.start + 1, value.end)}`;
    const defined = [...text.slice(0, value.start).matchAll(/(&\S+)\s+/g)].findLast(
      (match) => match[1] === anchor,
    );
    const target = defined && project.pathAt(at.file, defined.index + defined[0].length);
    return target && project.locate(target);
  }
  return undefined;
}

/**
 * Whether text from a node's properties may be sent. In a manifest dbt has filled in `env_var()`,
 * so there it must also stand in the node's YAML file or in a docs block.
 */
export function maySend(analysis: Analysis, id: NodeId, text: string): boolean {
  if (analysis.options.manifest === undefined) return true;
  const file = analysis.project.properties(id).at?.file;
  const isIn = (written: string) => written.includes(oneLine(text));
  return (
    (file !== undefined && isIn(flatText(analysis, file))) || isIn(flatDocs(analysis, undefined))
  );
}

const flatText = perAnalysis(({ host }, file: string) => oneLine(host.read(file)?.text ?? ''));

const flatDocs = perAnalysis((analysis) =>
  [...docsBlocks(analysis, undefined).values()]
    .flat()
    .map(({ text }) => oneLine(text))
    .join('\n'),
);

const DOC_CALL = /\{\{-?\s*doc\s*\([^()]*?["']\u2060*([\w.-]+)["'][\s\u2060]*\)[^{}]*\}\}/g;

function withoutTags(text: string): string {
  return text.replace(/\{#[^]*?#\}|\{%[^]*?%\}/g, blanked);
}

const ESCAPE = /\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|(?:\r\n?|\n)[ \t]*|.)/g;

/** A YAML scalar's text, each character where it is written. Lines are left unfolded. */
function unquotedScalar(written: string): string {
  const inner = written.slice(1, -1);
  if (written.startsWith("'")) return ` ${inner.replaceAll("''", `'${FILLER}`)} `;
  if (written.startsWith('"')) return ` ${inner.replace(ESCAPE, decoded)} `;
  return written.replace(/^[|>].*/, blanked);
}

function decoded(escape: string): string {
  try {
    return String(load(`"${escape.replace(/[\r\n][^]*/, '\n ')}"`)).padEnd(escape.length, FILLER);
  } catch {
    return escape;
  }
}

/** It ends a folder that links to itself. */
const MAX_DEPTH = 32;

/** The blocks of the project's own Markdown files, by name. */
const docsBlocks = perAnalysis(({ project, host }) => {
  const blocks = new Map<string, Passage[]>();
  const folders = new Map(project.folders().map((folder) => [folder, 0]));
  for (const [folder, depth] of folders) {
    if (/\/dbt_(?:packages|modules)\//.test(`${folder}/`.slice(project.root.length))) continue;
    for (const entry of host.list(folder)) {
      const file = `${folder}/${entry.name}`;
      if (isWorthSearching(entry) && depth < MAX_DEPTH) folders.set(file, depth + 1);
      if (entry.kind !== 'file' || !/\.md(?:\.j\w+)?$/i.test(file)) continue;
      const text = host.read(file)?.text ?? '';
      for (const { name, bodySpan } of splitBlocks(text, file, ['docs']).blocks) {
        const block = {
          file,
          start: bodySpan.start,
          text: text.slice(bodySpan.start, bodySpan.end),
        };
        blocks.set(name, [...(blocks.get(name) ?? []), block]);
      }
    }
  }
  return blocks;
});
