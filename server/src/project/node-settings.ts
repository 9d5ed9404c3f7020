import type { Configs } from './config';
import { below, dig } from './data';
import { resolveDomain } from './domain-types';
import type { Host } from './host';
import type {
  Assertion,
  ColumnSettings,
  Named,
  Node,
  NodeId,
  NodeSettings,
  YamlPath,
} from './node';
import type { NamedEntry } from './outline';
import {
  columnSettingsSchema,
  modelSettingsSchema,
  validate,
  type Complaint,
  type ModelSettings,
  type Settings,
} from './settings';
import { BY_VALUE } from './steps';

/** What `meta.grainline` and `grainline.yml` say of one node. */
export interface StatedSettings {
  readonly settings?: NodeSettings;
  readonly assertions: readonly Assertion[];
  /** Of `meta.grainline` only. */
  readonly complaints: readonly Complaint[];
}

export interface SettingsSources {
  readonly file: string;
  readonly settings: () => Settings;
  readonly node: (id: NodeId) => Node | undefined;
  readonly columns: (id: NodeId) => readonly NamedEntry[];
  readonly configs: Configs;
}

interface Layer {
  readonly value: ModelSettings;
  readonly at: YamlPath;
}

export function createNodeSettings(host: Host, sources: SettingsSources) {
  return host.memo((id: NodeId): StatedSettings => {
    const node = sources.node(id);
    if (!node) return { assertions: [], complaints: [] };
    const complaints: Complaint[] = [];
    const layers: Layer[] = [];

    // dbt merges `meta` one level deep, so the last `grainline` replaces any before it.
    const meta = sources.configs
      .assignments(id, 'meta')
      .findLast(({ value }) => dig(value, 'grainline') !== undefined);
    if (meta) {
      const at = below(meta.at ?? { file: node.file, path: ['meta'] }, 'grainline');
      const checked = validate(modelSettingsSchema, dig(meta.value, 'grainline') ?? {}, at);
      complaints.push(...checked.complaints);
      if (checked.value) layers.push({ value: checked.value, at });
    }
    const columns = layers.flatMap(columnsOf);

    for (const column of sources.columns(id)) {
      const path = COLUMN_META.find((each) => dig(column.data, ...each) !== undefined);
      if (!path) continue;
      const at = below(column.at, ...path);
      const checked = validate(columnSettingsSchema, dig(column.data, ...path) ?? {}, at);
      complaints.push(...checked.complaints);
      if (checked.value) columns.push(columnFrom(column.name, checked.value, at));
    }

    const { models, types } = sources.settings();
    for (const name of settingsNames(node)) {
      const value = Object.hasOwn(models, name) ? models[name] : undefined;
      if (!value) continue;
      const layer = { value, at: { file: sources.file, path: ['models', name] } };
      layers.push(layer);
      columns.push(...columnsOf(layer));
    }

    const settings: NodeSettings = {
      columns: [...new Map(columns.map((it) => [it.name.toLowerCase(), it])).values()].map(
        (column) => ({ ...column, domain: resolveDomain(column, types) }),
      ),
      assert: layers.flatMap(({ value, at }) =>
        (value.assert ?? []).map((condition, place) => ({
          condition,
          at: below(at, 'assert', place),
        })),
      ),
    };
    const isStated = layers.length > 0 || columns.length > 0;
    const assertions = layers.flatMap(assertionsOf);
    return { settings: isStated ? settings : undefined, assertions, complaints };
  }, BY_VALUE);
}

/** The names that mean a node in `grainline.yml`, the least specific first. */
export function settingsNames(node: Named): string[] {
  const isVersion = node.version !== undefined;
  const ofEveryVersion = isVersion ? [node.label.slice(0, -`.v${node.version}`.length)] : [];
  return [...ofEveryVersion, node.label, node.id];
}

const COLUMN_META = [
  ['config', 'meta', 'grainline'],
  ['meta', 'grainline'],
];

function columnsOf({ value, at }: Layer): ColumnSettings[] {
  return Object.entries(value.columns ?? {}).map(([name, column]) =>
    columnFrom(name, column, below(at, 'columns', name)),
  );
}

function columnFrom(
  name: string,
  { type, ...fields }: NonNullable<ModelSettings['columns']>[string],
  at: YamlPath,
): ColumnSettings {
  return { name, type, fields, at };
}

function assertionsOf({ value, at }: Layer): Assertion[] {
  const source = (name: string, place: number) =>
    ({ by: 'setting', name, severity: 'error', at: below(at, name, place) }) as const;
  return [
    ...(value.keys ?? []).map((columns, place): Assertion => {
      return { ...source('keys', place), kind: 'unique', columns, ignoresNulls: false };
    }),
    ...(value.determines ?? []).map(({ from, to }, place): Assertion => {
      return { ...source('determines', place), kind: 'determines', from, to };
    }),
  ];
}
