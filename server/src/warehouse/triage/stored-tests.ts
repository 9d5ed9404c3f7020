import fs from 'node:fs';
import { z } from 'zod';
import { messageOf } from '../../../../shared/src/message-of';
import type { Node } from '../../project/node';
import { resolvePath } from '../../project/paths';
import type { Project } from '../../project/project';
import { tokenize } from '../../sql/tokenize';
import { decode } from '../../text/decode';
import type { Failures } from '../../workspace/judged/kept-rows';
import { WarehouseError } from '../error';
import { identifier, type Sql } from '../sql';

/** A test, and the table in which dbt would store its failures. */
export interface StoredTest {
  readonly id: string;
  /** What it tests. Undefined for a test that reads no node. */
  readonly node: Node | undefined;
  readonly test: Failures['test'];
  readonly table: { readonly database?: Sql | undefined; readonly schema: Sql; readonly name: Sql };
  readonly schema: string;
  readonly alias: string;
  /**
   * `failed`, `passed` and `not_stored` are from the last run. With no result there, it is
   * `configured` to store failures, or was `perhaps` run with `--store-failures` earlier.
   */
  readonly state: 'failed' | 'passed' | 'not_stored' | 'configured' | 'perhaps';
}

/** dbt hashes long names, and a project's macros may move the schema, so the names are dbt's own. */
export function storedTests(project: Project, folder: string, manifestFile?: string): StoredTest[] {
  const file = manifestFile ?? `${folder}/manifest.json`;
  const manifest = artifact(file, manifestSchema);
  if (!manifest) {
    throw new WarehouseError(
      `there is no ${file}. Run dbt test --store-failures first, or name its target folder with --artifacts.`,
    );
  }
  const run = artifact(`${folder}/run_results.json`, runSchema);
  const results = new Map(run?.results.map((each) => [each.unique_id, each]));
  return Object.entries(manifest.nodes).flatMap(([id, data]): StoredTest[] => {
    const test = id.startsWith('test.') ? testSchema.safeParse(data).data : undefined;
    if (!test) return [];
    const { database, schema, alias, config } = test;
    // dbt quotes names everywhere but on Snowflake, where only the relation's name tells.
    const part = (name: string) =>
      identifier(
        name,
        project.engine().dialect.folding !== 'upper' || !!test.relation_name?.includes(`"${name}"`),
      );
    const table = {
      database: database ? part(database) : undefined,
      schema: part(schema),
      name: part(alias),
    };
    const tested = [test.attached_node ?? [], test.depends_on.nodes.toReversed()].flat();
    const [node] = tested.flatMap((each) => project.node(each) ?? []);
    const result = results.get(id);
    // A test that was skipped, or broke, leaves the table of an earlier run.
    const failures = result && /^(?:pass|warn|fail)$/.test(result.status) ? result.failures : null;
    const ran = (config.store_failures ?? run?.args.store_failures) ? 'failed' : 'not_stored';
    const notRun = config.store_failures ? 'configured' : 'perhaps';
    const state = typeof failures === 'number' ? (failures === 0 ? 'passed' : ran) : notRun;
    if (state === 'perhaps' && config.store_failures === false) return [];
    return [{ id, node, test: described(test, project), table, schema, alias, state }];
  });
}

/** Where dbt writes its artifacts. */
export function targetFolder(project: Project): string {
  const given = process.env.DBT_TARGET_PATH;
  return given ? resolvePath(project.root, given) : project.targetFolder();
}

/** Enough to say what a test checks. */
const MAX_DETAIL = 600;

function described(test: z.infer<typeof testSchema>, project: Project): Failures['test'] {
  const { name, test_metadata: generic, raw_code: code = '' } = test;
  if (!generic) {
    const tokens = tokenize(
      code.replace(/\{#[^]*?#\}/g, (it) => ' '.repeat(it.length)),
      project.engine().dialect,
    );
    const detail = tokens
      .map(
        ({ start, end }, at) =>
          (start > (tokens[at - 1]?.end ?? start) ? ' ' : '') + code.slice(start, end),
      )
      .join('');
    const path = test.package_name === project.name() ? test.original_file_path : undefined;
    return { name, detail: detail.slice(0, MAX_DETAIL), path: path?.replaceAll('\\', '/') };
  }
  const given = Object.entries(generic.kwargs).filter(
    ([key]) => key !== 'model' && key !== 'column_name',
  );
  return {
    name,
    kind: generic.namespace ? `${generic.namespace}.${generic.name}` : generic.name,
    column: test.column_name?.replace(/^(["`])(.*)\1$/s, '$2') ?? undefined,
    detail:
      given.length > 0 ? JSON.stringify(Object.fromEntries(given)).slice(0, MAX_DETAIL) : undefined,
  };
}

const anyMap = z.record(z.string(), z.unknown());
const manifestSchema = z.object({ nodes: anyMap });
const storing = z.object({ store_failures: z.boolean().nullish() }).prefault({});
const testSchema = z.object({
  name: z.string(),
  database: z.string().nullish(),
  schema: z.string(),
  alias: z.string(),
  relation_name: z.string().nullish(),
  package_name: z.string().optional(),
  original_file_path: z.string().optional(),
  raw_code: z.string().optional(),
  column_name: z.string().nullish(),
  attached_node: z.string().nullish(),
  depends_on: z.object({ nodes: z.array(z.string()).default([]) }).prefault({}),
  config: storing,
  test_metadata: z
    .object({ name: z.string(), namespace: z.string().nullish(), kwargs: anyMap.default({}) })
    .nullish(),
});
const runSchema = z.object({
  args: storing,
  results: z.array(
    z.object({ unique_id: z.string(), status: z.string(), failures: z.number().nullish() }),
  ),
});

function artifact<Value>(file: string, schema: z.ZodType<Value>): Value | undefined {
  if (!fs.existsSync(file)) return undefined;
  try {
    return schema.parse(JSON.parse(decode(fs.readFileSync(file))));
  } catch (cause) {
    const reason = cause instanceof z.ZodError ? 'dbt did not write it' : messageOf(cause);
    throw new WarehouseError(`${file} cannot be read: ${reason}`, { cause });
  }
}
