import { asText, below, dig } from '../../project/data';
import { projectFile } from '../../project/layout';
import type { Data, Node, YamlPath } from '../../project/node';
import { hasJinja } from '../../project/values';
import { readYaml } from '../../project/yaml-data';
import type { Place } from '../../text/span';
import type { Analysis } from '../analysis';
import { configCallsOf } from './config-calls';

/** A model's `meta.version`, and where it is given. */
export interface StatedVersion {
  /** As it is written, so a bare 1.10 is "1.10". */
  readonly text: string;
  /** As dbt reads it, so a bare 1.10 is 1.1. */
  readonly value: Data;
  readonly source:
    | { readonly kind: 'sql'; readonly place: Place }
    /** `own` is false if it is inherited, from a folder or by the versions of a model. */
    | { readonly kind: 'yaml'; readonly place: Place; readonly at: YamlPath; readonly own: boolean }
    /** Jinja gives it, or a manifest. */
    | { readonly kind: 'computed'; readonly place?: undefined };
}

export function statedVersion(analysis: Analysis, node: Node): StatedVersion | undefined {
  const value = dig(analysis.project.config(node.id), 'meta', 'version');
  if (value === undefined || value === null) return undefined;
  const source = sourceOf(analysis, node, value);
  const { place } = source;
  const written = place && analysis.lines(place.file).text.slice(place.start, place.end);
  const text =
    typeof value === 'number' && written !== undefined && Number(written) === value
      ? written
      : (asText(value)?.trim() ?? JSON.stringify(value));
  return { text, value, source };
}

function sourceOf(analysis: Analysis, node: Node, value: Data): StatedVersion['source'] {
  const { project, host } = analysis;
  const inSql = configCallsOf(node, project).findLast(({ version }) => version)?.version;
  if (inSql) {
    const place = { file: node.file, start: inSql.start, end: inSql.end };
    return inSql.kind === 'constant' ? { kind: 'sql', place } : { kind: 'computed' };
  }
  for (const { at, own } of yamlHomes(analysis, node)) {
    const written = dig(readYaml(at.file, host).data, ...at.path);
    if (written === undefined) continue;
    if (written !== value || hasJinja(asText(written) ?? '')) break;
    const place = project.locate(at);
    if (place) return { kind: 'yaml', place: behindAlias(analysis, place), at, own };
  }
  return { kind: 'computed' };
}

/** Where YAML can give the version, the strongest first. */
function yamlHomes({ project }: Analysis, node: Node): { at: YamlPath; own: boolean }[] {
  const entry = project.properties(node.id).at;
  const inEntry = (at: YamlPath, own: boolean) =>
    [below(at, 'config', 'meta', 'version'), below(at, 'meta', 'version')].map((each) => ({
      at: each,
      own,
    }));
  const ofVersion = entry?.path.at(-2) === 'versions';
  const folders = [node.fqn, ...node.fqn.map((_, index) => node.fqn.slice(0, -index - 1))];
  return [
    ...(entry ? inEntry(entry, ofVersion || node.version === undefined) : []),
    ...(ofVersion ? inEntry({ ...entry, path: entry.path.slice(0, -2) }, false) : []),
    ...folders.map((fqn) => ({
      at: { file: projectFile(project.root), path: ['models', ...fqn, '+meta', 'version'] },
      own: fqn === node.fqn,
    })),
  ];
}

/** The number that an alias stands for is spelled at its anchor. */
function behindAlias({ lines }: Analysis, place: Place): Place {
  const { text } = lines(place.file);
  if (text[place.start] !== '*') return place;
  const anchor = `&${text.slice(place.start + 1, place.end)} `;
  const found = text.lastIndexOf(anchor, place.start);
  const after = found + anchor.length;
  const [all, digits] = (found >= 0 && /^\s*([\d.]+)/.exec(text.slice(after, place.start))) || [];
  if (all === undefined || digits === undefined) return place;
  return { file: place.file, start: after + all.length - digits.length, end: after + all.length };
}
