import { fromJs } from '../../jinja/convert';
import { Dict, Unknown } from '../../jinja/values';
import { dialectOf } from '../../sql/dialects';
import type { DataMap } from '../node';
import { textIn } from './data';

export const UNNAMED_DATABASE = 'target_database';

export interface Location {
  readonly database: string;
  readonly schema: string;
}

/** Where models are built. Profiles are not read for this, so the names are placeholders. */
export function defaultLocation(target: DataMap, projectName: string | undefined): Location {
  const onDuckDb = dialectOf(textIn(target.type) ?? '')?.name === 'duckdb';
  return onDuckDb
    ? { database: projectName ?? UNNAMED_DATABASE, schema: 'main' }
    : { database: UNNAMED_DATABASE, schema: 'target_schema' };
}

/** The `target` of a template. Any field that is not listed is unknown. */
export function targetValue(target: DataMap, projectName: string | undefined): Dict {
  const { database, schema } = defaultLocation(target, projectName);
  const fields = {
    database,
    dbname: database,
    project: database,
    catalog: database,
    schema,
    dataset: schema,
    threads: 1,
    target_name: target.name,
    ...target,
  };
  const dict = new Dict(Object.entries(fields).map(([key, data]) => [key, fromJs(data ?? null)]));
  dict.rest = new Unknown('this field of target is in the profile, which is not read');
  return dict;
}
