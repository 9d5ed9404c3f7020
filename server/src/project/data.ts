import type { Data, DataMap, YamlPath } from './node';

const NO_FIELDS: DataMap = Object.freeze({});

export function isList(value: Data | undefined): value is readonly Data[] {
  return Array.isArray(value);
}

export function isMap(value: Data | undefined): value is DataMap {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function asMap(value: Data | undefined): DataMap {
  return isMap(value) ? value : NO_FIELDS;
}

/** dbt takes one value wherever it takes a list of them. */
export function asList(value: Data | undefined): readonly Data[] {
  if (value === undefined || value === null) return [];
  return isList(value) ? value : [value];
}

export function asText(value: Data | undefined): string | undefined {
  if (typeof value === 'string') return value;
  return typeof value === 'number' || typeof value === 'boolean' ? String(value) : undefined;
}

export function asTexts(value: Data | undefined): string[] {
  return asList(value).flatMap((each) => asText(each) ?? []);
}

/** Jinja without `as_bool` leaves a flag as text. */
export function asFlag(value: Data | undefined): boolean | undefined {
  const text = asText(value)?.trim().toLowerCase();
  if (text === 'true' || text === '1') return true;
  return text === 'false' || text === '0' ? false : undefined;
}

/** Follows keys that users wrote, so it never finds an inherited property such as `constructor`. */
export function dig(value: Data | undefined, ...path: YamlPath['path']): Data | undefined {
  let found = value;
  for (const step of path) {
    if (isList(found)) found = typeof step === 'number' ? found[step] : undefined;
    else if (isMap(found) && Object.hasOwn(found, step)) found = found[step];
    else return undefined;
  }
  return found;
}

export function withoutKeys(map: DataMap, ...keys: string[]): DataMap {
  return Object.fromEntries(Object.entries(map).filter(([key]) => !keys.includes(key)));
}

export function below(at: YamlPath, ...path: YamlPath['path']): YamlPath {
  return { file: at.file, path: at.path.concat(path) };
}

/** Deep equality of plain objects, arrays and scalars. */
export function sameData(before: unknown, after: unknown): boolean {
  if (Object.is(before, after)) return true;
  if (!isObject(before) || !isObject(after)) return false;
  if (Array.isArray(before) !== Array.isArray(after)) return false;
  const keys = Object.keys(before);
  return (
    keys.length === Object.keys(after).length &&
    keys.every((key) => Object.hasOwn(after, key) && sameData(before[key], after[key]))
  );
}

function isObject(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === 'object' && value !== null;
}
