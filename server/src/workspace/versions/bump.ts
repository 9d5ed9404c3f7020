import { isDeepStrictEqual } from 'node:util';
import { asMap, dig } from '../../project/data';
import type { DataMap, Node, YamlPath } from '../../project/node';
import { readYaml } from '../../project/yaml-data';
import { applied, type Edit } from '../../text/edit';
import type { Analysis } from '../analysis';
import { homeOf, isYaml } from '../edits/properties-file';
import { relativePath } from '../reported';
import { appendToList, setValue, yamlFile } from '../edits/yaml-edits';
import { configCallsOf } from './config-calls';
import { statedVersion } from './stated';

export interface Bump {
  readonly file: string;
  /** The text that the edit applies to; undefined if the file is to be made. */
  readonly before: string | undefined;
  readonly edit: Edit;
}

export type BumpPlan = Bump | { readonly obstacle: string };

/**
 * The edit that gives each model its version and changes nothing else. Each applies to the text
 * that those before it leave. Nothing is written.
 */
export function planBumps(
  analysis: Analysis,
  wanted: readonly { readonly node: Node; readonly version: string }[],
): BumpPlan[] {
  const { host } = analysis;
  const edited = new Set<string>();
  try {
    return wanted.map(({ node, version }) => {
      const plan = planBump(analysis, node, version);
      if ('edit' in plan && plan.before !== undefined) {
        host.setBuffer(plan.file, applied(plan.before, [plan.edit]));
        edited.add(plan.file);
      }
      return plan;
    });
  } finally {
    for (const file of edited) host.setBuffer(file, undefined);
  }
}

function planBump(analysis: Analysis, node: Node, version: string): BumpPlan {
  const { project } = analysis;
  const source = statedVersion(analysis, node)?.source;
  // A file that cannot be read may hold the model's entry, and a later version than we know of.
  const broken = project
    .faults()
    .find(({ file }) => isYaml(file) && readYaml(file, analysis.host).fault);
  if (broken && source?.kind !== 'sql' && !project.properties(node.id).at)
    return {
      obstacle: `${relativePath(analysis, broken.file)} cannot be read, and may describe it`,
    };
  if (source?.kind === 'computed')
    return { obstacle: 'its version is not written out in the project, so change what gives it' };
  for (const bump of candidates(analysis, node, version))
    if (bump && setsOnly(analysis, node, version, bump)) return bump;
  return { obstacle: 'no edit was found that changes this version and nothing else' };
}

/** Where the version is written; else the model's YAML; else its `config()`, which nothing shares. */
function* candidates(analysis: Analysis, node: Node, version: string): Generator<Bump | undefined> {
  const { project, host } = analysis;
  const editing = (file: string, make: (text: string) => Edit | undefined) => {
    const before = host.read(file)?.text;
    const edit = before === undefined ? undefined : make(before);
    return edit && { file, before, edit };
  };
  const setting = ({ file, path }: YamlPath) =>
    editing(file, (text) => setValue(text, path, version));
  const source = statedVersion(analysis, node)?.source;
  const entry = project.properties(node.id).at;

  if (source?.kind === 'sql') {
    const { start, end } = source.place;
    yield editing(node.file, (text) => {
      const quote = text[start] === '"' ? '"' : "'";
      return { start, end, text: quote + version + quote };
    });
    return;
  }
  if (source?.kind === 'yaml' && source.own) yield setting(source.at);
  if (entry && node.version === undefined) {
    // dbt refuses an entry that has both `meta` and `config.meta`.
    const beside = dig(readYaml(entry.file, host).data, ...entry.path, 'meta') !== undefined;
    const path = [...entry.path, ...(beside ? [] : ['config']), 'meta', 'version'];
    yield setting({ file: entry.file, path });
  }
  if (!entry) {
    const file = homeOf(node, analysis);
    const item = { name: node.name, config: { meta: { version } } };
    if (host.read(file)) yield editing(file, (text) => appendToList(text, ['models'], item));
    else if (host.read(node.file)) {
      const text = yamlFile({ version: 2, models: [item] }, analysis.lines(node.file).ending);
      yield { file, before: undefined, edit: { start: 0, end: 0, text } };
    }
  }
  yield editing(node.file, () => inConfigCall(analysis, node, version));
}

function inConfigCall({ project, lines }: Analysis, node: Node, version: string): Edit {
  const insert = (at: number, text: string) => ({ start: at, end: at, text });
  const pair = `'version': '${version}'`;
  const call = configCallsOf(node, project).at(-1);
  const lastEntry = call?.meta?.kind === 'dict' ? call.meta.entries.at(-1) : undefined;
  if (lastEntry) return insert(lastEntry[1].end, `, ${pair}`);
  const last = call?.args.at(-1);
  if (last?.kind === 'keyword' && !call?.meta) return insert(last.end, `, meta={${pair}}`);
  // dbt merges the `meta` of several calls.
  const tag = `{{ config(meta={${pair}}) }}`;
  const { ending } = lines(node.file);
  return call ? insert(call.tag.end, ending + tag) : insert(0, tag + ending);
}

/** Reads the project again with the edit made. */
function setsOnly(analysis: Analysis, node: Node, version: string, bump: Bump): boolean {
  const { project, host } = analysis;
  const { file, before, edit } = bump;
  if (before === undefined) return true;
  const others = [...project.describedIn(file), ...project.nodesIn(file)].filter(
    ({ id }) => id !== node.id,
  );
  const state = () => {
    const { description, columns, assertions } = project.properties(node.id);
    return {
      own: [withoutVersion(project.config(node.id)), description, columns, assertions],
      others: others.map(({ id }) => project.config(id)),
      broken: isYaml(file) && readYaml(file, host).fault !== undefined,
    };
  };
  const earlier = state();
  return host.trying(
    file,
    applied(before, [edit]),
    () => statedVersion(analysis, node)?.text === version && isDeepStrictEqual(state(), earlier),
  );
}

function withoutVersion(config: DataMap): DataMap {
  return { ...config, meta: { ...asMap(config.meta), version: null } };
}
