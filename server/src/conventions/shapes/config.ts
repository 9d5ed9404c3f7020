import { asText, isList, isMap } from '../../project/data';
import type { Data } from '../../project/node';
import type { Resource } from '../../project/resources/resource';

export const MATERIALIZATIONS = [
  'dynamic_table',
  'ephemeral',
  'incremental',
  'materialized_view',
  'table',
  'view',
] as const;

export function materializationOf({ config }: Resource): string {
  return asText(config.materialized) ?? 'view';
}

/** Python's truth: an empty text, list or mapping is as good as none. */
export function isSet(value: Data | undefined): boolean {
  return isList(value) || isMap(value) ? Object.keys(value).length > 0 : Boolean(value);
}
