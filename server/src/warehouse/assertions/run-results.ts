import { z } from 'zod';
import { messageOf } from '../../../../shared/src/message-of';
import type { Node } from '../../project/node';
import { WarehouseError } from '../error';
import { joined, literal, sql, verbatim, type Sql } from '../sql';
import { insertion, tableIn, typed, type Meta } from './tables';

/** One node's build in one call of dbt. */
export interface DbtLoad {
  readonly node: Node;
  readonly relation: string;
  readonly invocation: string;
  /** ISO 8601, in UTC. */
  readonly at: string;
  readonly status: string;
  readonly rows: number | null;
  readonly seconds: number | null;
}

/** The builds in a `run_results.json`. `known` gives a node that is wanted, with its relation's name. */
export function loadsIn(
  file: string,
  text: string,
  known: (id: string) => Pick<DbtLoad, 'node' | 'relation'> | undefined,
): DbtLoad[] {
  const { metadata, args, results } = parse(file, text);
  // `dbt compile` and `dbt docs generate` also report a success for every model.
  const command = args?.which;
  if (command !== undefined && !LOADING_COMMANDS.includes(command)) {
    throw new WarehouseError(
      `${file} is from "dbt ${command}", which loads nothing. Give the file as dbt run, build, seed or snapshot left it.`,
    );
  }
  return results.flatMap((result): DbtLoad[] => {
    const found = known(result.unique_id);
    if (!found || NOT_RUN.includes(result.status)) return [];
    const rows = result.adapter_response?.rows_affected ?? -1;
    const ended = result.timing?.findLast(({ name }) => name === 'execute')?.completed_at;
    return [
      {
        node: found.node,
        relation: result.relation_name ?? found.relation,
        invocation: metadata.invocation_id,
        at: ended ?? metadata.generated_at,
        status: result.status,
        // Drivers say -1 when they do not know, as for a view.
        rows: rows < 0 ? null : rows,
        seconds: result.execution_time ?? null,
      },
    ];
  });
}

/** Engines limit the arms of a UNION, some to a few hundred. */
const LOADS_PER_STATEMENT = 100;

/** Adds the loads that `load_stats` does not hold yet. */
export function loadStatements(meta: Meta, loads: readonly DbtLoad[]): Sql[] {
  const valuesOf = (load: DbtLoad) => ({
    loaded_at: typed(
      meta,
      literal(load.at.replace('T', ' ').replace('Z', meta.engine.utcSuffix)),
      'time',
    ),
    model_id: literal(load.node.id),
    model: literal(load.node.label),
    relation_name: literal(load.relation),
    recorded_by: literal('dbt'),
    invocation_id: literal(load.invocation),
    status: literal(load.status),
    rows_affected: typed(meta, literal(load.rows), 'count'),
    seconds: typed(meta, literal(load.seconds && Number(load.seconds.toFixed(3))), 'number'),
  });
  const statements: Sql[] = [];
  for (let start = 0; start < loads.length; start += LOADS_PER_STATEMENT) {
    const rows = loads.slice(start, start + LOADS_PER_STATEMENT).map(valuesOf);
    const names = Object.keys(rows[0] ?? {}).map((name) => [name, verbatim(name)] as const);
    const arms = rows.map((row) => {
      const cells = Object.entries(row).map(([name, value]) => sql`${value} as ${verbatim(name)}`);
      return sql`select ${joined(cells)}`;
    });
    statements.push(sql`${insertion(meta, 'load_stats', Object.fromEntries(names))}
from (
  ${joined(arms, '\n  union all ')}
) as loads
where not exists (
  select 1 from ${tableIn(meta, 'load_stats')} as known
  where known.invocation_id = loads.invocation_id and known.model_id = loads.model_id
)`);
  }
  return statements;
}

const LOADING_COMMANDS = ['run', 'build', 'seed', 'snapshot', 'retry'];
const NOT_RUN = ['skipped', 'no-op', 'reused'];

const time = z
  .string()
  .regex(/^\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d)$/, 'not a time')
  .refine((text) => !Number.isNaN(Date.parse(text)), 'not a time')
  .transform((text) => new Date(text).toISOString());

const runResults = z.object({
  metadata: z.object({ invocation_id: z.string().min(1), generated_at: time }),
  args: z.object({ which: z.string().optional() }).nullish(),
  results: z.array(
    z.object({
      unique_id: z.string(),
      status: z.string(),
      relation_name: z.string().nullish(),
      execution_time: z.number().nullish(),
      timing: z.array(z.object({ name: z.string(), completed_at: time.nullish() })).nullish(),
      adapter_response: z.object({ rows_affected: z.int().nullish().catch(null) }).nullish(),
    }),
  ),
});

function parse(file: string, text: string): z.infer<typeof runResults> {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (cause) {
    throw new WarehouseError(`${file} is not valid JSON: ${messageOf(cause)}`, { cause });
  }
  const { data, error } = runResults.safeParse(json);
  if (data) return data;
  const [cause] = error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
  throw new WarehouseError(`${file} is not dbt's run_results.json (${cause ?? ''}).`);
}
