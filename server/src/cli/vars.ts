import { CORE_SCHEMA, load } from 'js-yaml';
import { messageOf } from '../../../shared/src/message-of';
import type { DataMap } from '../project/node';
import { Refusal } from './exit';

export function parseVars(text: string): DataMap {
  let vars: unknown;
  try {
    vars = load(text, { schema: CORE_SCHEMA });
  } catch (error) {
    throw new Refusal(`--vars is not valid YAML: ${messageOf(error).split('\n')[0] ?? ''}`);
  }
  if (typeof vars !== 'object' || vars === null || Array.isArray(vars)) {
    throw new Refusal(`--vars must be a mapping, such as '{region: eu}'.`);
  }
  return vars as DataMap;
}
