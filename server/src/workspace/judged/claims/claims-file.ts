import { isDeepStrictEqual } from 'node:util';
import { isMap } from '../../../project/data';
import type { Data, Fault, Node, NodeId, YamlPath } from '../../../project/node';
import { readYaml } from '../../../project/yaml-data';
import { faultAt } from '../../../project/yaml-positions';
import type { Analysis } from '../../analysis';
import { perAnalysis } from '../../per-analysis';
import { oneLine } from './sentences';

/** Beside `dbt_project.yml`, which is outside the folders where dbt reads YAML. */
export const CLAIMS_FILE = 'claims.yml';

export function claimsPath({ project }: Analysis): string {
  return `${project.root}/${CLAIMS_FILE}`;
}

export interface Entry {
  readonly model: string;
  readonly claim: string;
  readonly column?: string | undefined;
  /** Of the statement that it was taken from. One that was added by hand has none. */
  readonly id?: string | undefined;
  readonly enabled: boolean;
  readonly at: YamlPath;
}

export interface ClaimsFile {
  /** In the file's order. None if there are faults. */
  readonly entries: readonly Entry[];
  readonly faults: readonly Fault[];
}

export const claimsFile = perAnalysis((analysis): ClaimsFile => {
  const file = claimsPath(analysis);
  const { data, fault } = readYaml(file, analysis.host);
  if (fault) return { entries: [], faults: [fault] };
  const faults: Fault[] = [];
  const complain = (path: YamlPath['path'], message: string, part?: 'key') =>
    faults.push(faultAt(analysis.project.locate({ file, path }, part), file, message));

  for (const key of Object.keys(data))
    if (key !== 'claims') complain([key], `Unknown key "${key}". The only one is "claims".`, 'key');
  const items = data.claims ?? [];
  if (!Array.isArray(items)) complain(['claims'], '"claims" must be a list.');
  const entries = (Array.isArray(items) ? (items as Data[]) : []).flatMap((item, index) => {
    const path = ['claims', index];
    if (!isMap(item)) {
      complain(path, 'A claim must be a mapping with "model" and "claim".');
      return [];
    }
    for (const [key, value] of Object.entries(item)) {
      const field = FIELDS.get(key);
      if (!field) {
        const known = [...FIELDS.keys()].join(', ');
        complain([...path, key], `Unknown key "${key}". A claim may have: ${known}.`, 'key');
      } else if (value !== null && typeof value !== field.type)
        complain([...path, key], `"${key}" must be ${field.says}.`);
    }
    const text = (key: string) =>
      (typeof item[key] === 'string' && oneLine(item[key])) || undefined;
    const [model, claim] = [text('model'), text('claim')];
    for (const key of ['model', 'claim'])
      if (!text(key) && typeof (item[key] ?? '') === 'string')
        complain(path, `This claim has no "${key}".`);
    if (model === undefined || claim === undefined) return [];
    const enabled = item.enabled !== false;
    return [{ model, claim, column: text('column'), id: text('id'), enabled, at: { file, path } }];
  });
  return { entries: faults.length > 0 ? [] : entries, faults };
});

const TEXT = { type: 'string', says: 'text; put it in quotes' };
const FIELDS = new Map([
  ['model', TEXT],
  ['column', TEXT],
  ['claim', TEXT],
  ['enabled', { type: 'boolean', says: 'true or false' }],
  ['file', TEXT],
  ['line', { type: 'number', says: 'a number' }],
  ['id', TEXT],
]);

/** The nodes that an entry's `model` means: one, or every version of a model. */
export function nodesOf({ project }: Analysis, { model }: Entry): readonly Node[] {
  return project.nodesNamed(model);
}

const entriesByNode = perAnalysis((analysis) => {
  const { entries, faults } = claimsFile(analysis, undefined);
  if (faults.length > 0) return undefined;
  const byNode = new Map<NodeId, Entry[]>();
  for (const entry of entries)
    for (const { id } of nodesOf(analysis, entry))
      byNode.set(id, [...(byNode.get(id) ?? []), entry]);
  return byNode;
});

/** Undefined while the file is broken, as it is then unknown what is switched off. */
export const entriesOf = perAnalysis(
  (analysis, id: NodeId): readonly Entry[] | undefined => {
    const byNode = entriesByNode(analysis, undefined);
    return byNode && (byNode.get(id) ?? []);
  },
  { equal: isDeepStrictEqual },
);
