import { asString } from '../../jinja/convert';
import { toStr } from '../../jinja/print';
import { Dict, Float, JinjaObject, Text, Tuple, Undefined, type Value } from '../../jinja/values';
import { HOLE } from '../../text/span';
import { asMap } from '../data';
import type { Data, DataMap } from '../node';

/** Ends the copy of a list that holds itself. Real configs are a few levels deep. */
const MAX_DEPTH = 32;

/** A value as plain data; undefined if it is unknown. A dict only loses its unknown entries. */
export function toData(value: Value, enclosing: readonly Value[] = []): Data | undefined {
  if (typeof value === 'bigint') return Number(value);
  if (typeof value === 'string' || value instanceof Text) return asString(value);
  if (typeof value !== 'object' || value === null) return value;
  if (enclosing.length > MAX_DEPTH || enclosing.includes(value)) return undefined;
  if (value instanceof Float) return value.value;
  if (value instanceof Undefined) return null;
  if (value instanceof Dict) return toDataMap(value.entries(), [...enclosing, value]);
  if (value instanceof JinjaObject) {
    const text = value.print && toStr(value);
    return text?.includes(HOLE) ? undefined : text;
  }
  const items = value instanceof Tuple ? value.items : Array.isArray(value) ? value : undefined;
  const within = [...enclosing, value];
  const list = items?.map((item) => toData(item, within));
  return list?.every((item) => item !== undefined) ? list : undefined;
}

export function toDataMap(
  entries: Iterable<readonly [Value, Value]>,
  enclosing: readonly Value[] = [],
): DataMap {
  const copied = [...entries].map(
    ([key, value]) => [toStr(key), toData(value, enclosing)] as const,
  );
  return Object.fromEntries(copied.filter(([, value]) => value !== undefined));
}

export function sortedKeys(data: Data): Data {
  if (typeof data !== 'object' || data === null) return data;
  if (Array.isArray(data)) return data.map(sortedKeys);
  const entries = Object.entries(asMap(data)).sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(entries.map(([key, value]) => [key, sortedKeys(value ?? null)]));
}

export function textIn(data: Data | undefined): string | undefined {
  if (typeof data === 'number') return String(data);
  return typeof data === 'string' && data !== '' ? data : undefined;
}
