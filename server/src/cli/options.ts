import { CORE_SCHEMA, load } from 'js-yaml';
import { messageOf } from '../../../shared/src/message-of';
import type { DataMap } from '../project/node';
import { DIALECT_NAMES, dialectOf } from '../sql/dialects';
import type { AnalysisOptions } from '../workspace/analysis';
import { machineOptions } from '../workspace/options';
import { Refusal } from './exit';

/** The flags that say how templates are rendered and their SQL is read. */
export interface ReadingFlags {
  readonly dialect?: string;
  readonly target?: string;
  readonly vars?: string;
}

export function optionsOf({ dialect, target, vars }: ReadingFlags): AnalysisOptions {
  if (dialect !== undefined && !dialectOf(dialect))
    throw new Refusal(`--dialect: "${dialect}" is not one of ${DIALECT_NAMES.join(', ')}.`);
  const given = vars === undefined ? undefined : parseVars(vars);
  return { ...machineOptions(), dialect, target, vars: given };
}

function parseVars(text: string): DataMap {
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
