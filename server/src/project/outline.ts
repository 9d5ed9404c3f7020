import { asList, asMap, asText, below, dig } from './data';
import type { DataMap, YamlPath } from './node';
import type { Evaluate } from './values';

/** The names in a properties file. Editing a description, a column or a test leaves it the same. */
export interface Outline {
  readonly patches: readonly Patch[];
  readonly sources: readonly SourceOutline[];
}

export interface Patch {
  readonly kind: 'model' | 'seed' | 'snapshot';
  readonly name: string;
  readonly at: YamlPath;
  readonly versions: readonly VersionOutline[];
  readonly latestVersion?: string;
  /** A snapshot that YAML defines, with no SQL file. */
  readonly isDefinition: boolean;
}

export interface VersionOutline {
  readonly version: string;
  readonly definedIn?: string;
  readonly at: YamlPath;
}

export interface SourceOutline {
  readonly name: string;
  readonly at: YamlPath;
  /** The package whose source of this name it amends. */
  readonly overrides?: string;
  readonly tables: readonly { readonly name: string; readonly at: YamlPath }[];
}

export interface NamedEntry {
  readonly name: string;
  readonly data: DataMap;
  readonly at: YamlPath;
}

export function outlineOf(file: string, data: DataMap, evaluate: Evaluate): Outline {
  const top = { file, path: [] };
  const patches = (['model', 'seed', 'snapshot'] as const).flatMap((kind) =>
    namedEntries(data, top, `${kind}s`, evaluate).map((entry): Patch => {
      const versions = kind === 'model' ? versionsOf(entry, evaluate) : [];
      const newest = versions.map(({ version }) => version).sort(compareVersions);
      return {
        kind,
        name: entry.name,
        at: entry.at,
        versions,
        latestVersion: asText(evaluate(entry.data.latest_version)) ?? newest.at(-1),
        isDefinition: kind === 'snapshot' && entry.data.relation !== undefined,
      };
    }),
  );
  const sources = namedEntries(data, top, 'sources', evaluate).map((source) => ({
    name: source.name,
    at: source.at,
    overrides: asText(evaluate(source.data.overrides)),
    tables: namedEntries(source.data, source.at, 'tables', evaluate).map(({ name, at }) => ({
      name,
      at,
    })),
  }));
  return { patches, sources };
}

/** The items of the list under `key` that have a name. */
export function namedEntries(
  parent: DataMap,
  at: YamlPath,
  key: string,
  evaluate: Evaluate,
): NamedEntry[] {
  return asList(parent[key]).flatMap((item, index) => {
    const name = asText(evaluate(dig(item, 'name')));
    return name === undefined ? [] : [{ name, data: asMap(item), at: below(at, key, index) }];
  });
}

export function compareVersions(one: string, other: string): number {
  const difference = Number(one) - Number(other);
  return Number.isNaN(difference) ? Number(one > other) - Number(one < other) : difference;
}

function versionsOf({ data, at }: NamedEntry, evaluate: Evaluate): VersionOutline[] {
  return asList(data.versions).flatMap((item, index) => {
    const version = asText(evaluate(dig(item, 'v')));
    const definedIn = asText(evaluate(dig(item, 'defined_in')));
    return version === undefined ? [] : [{ version, definedIn, at: below(at, 'versions', index) }];
  });
}
