import type { FirstPass } from '../rendering';
import type { Doubt, Resource } from './resource';

export type Doubts = Resource['doubts'];

/** The doubt that each config key raises when its value is unknown. No check reads the others. */
const RAISED = new Map<string, readonly Doubt[]>([
  ...`enabled materialized tags meta labels access group contract grants unique_key strategy
  incremental_strategy where severity freshness loaded_at_field column_types`
    .split(/\s+/)
    .map((key): [string, Doubt[]] => [key, ['config']]),
  ...['database', 'schema', 'identifier', 'target_database', 'target_schema'].map(
    (key): [string, Doubt[]] => [key, ['relation']],
  ),
  ['alias', ['relation']],
  ['pre_hook', ['macros']],
  ['post_hook', ['macros']],
]);

export function doubting(reason: string, ...fields: readonly Doubt[]): Doubts {
  return Object.fromEntries(fields.map((field) => [field, reason]));
}

/** The first reason for each doubt stands. */
export function allDoubts(...each: readonly (Doubts | undefined)[]): Doubts {
  return each.reduce<Doubts>((all, doubts) => ({ ...doubts, ...all }), {});
}

export function configDoubts(unknownKeys: readonly string[]): Doubts {
  return allDoubts(
    ...unknownKeys.map((key) =>
      doubting(`the value of its config ${key} cannot be worked out`, ...(RAISED.get(key) ?? [])),
    ),
  );
}

const REFS: readonly Doubt[] = ['refs', 'nodes'];

/** What a first pass leaves open. `what` names the template: "its SQL", "a hook". */
export function passDoubts({ gaps }: FirstPass, what: string): Doubts {
  if (!gaps) return {};
  const [missing] = gaps.missing;
  return allDoubts(
    gaps.stopped ? doubting(`${what} cannot be rendered`, ...REFS, 'macros') : undefined,
    gaps.references
      ? doubting(`a ref or source in ${what} cannot be worked out`, ...REFS)
      : undefined,
    missing
      ? doubting(`${what} calls ${missing}, which is not defined or installed`, ...REFS)
      : undefined,
    configDoubts(gaps.config),
  );
}

/** The same for a resource's own code, whose `config()` call may lie beyond a fault. */
export function codeDoubts(pass: FirstPass): Doubts {
  const isCut = pass.gaps?.stopped && pass.configs.length === 0;
  return allDoubts(
    passDoubts(pass, 'its SQL'),
    isCut ? doubting('its SQL cannot be rendered', 'config', 'relation') : undefined,
  );
}
