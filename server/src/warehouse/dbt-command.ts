import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Project } from '../project/project';

/** How to reach the warehouse. Each of these is passed to dbt, which holds the credentials. */
export interface DbtOptions {
  readonly dbt?: string | undefined;
  readonly profilesDir?: string | undefined;
  readonly target?: string | undefined;
  /** YAML or JSON, as dbt takes it. */
  readonly vars?: string | undefined;
  /** For each query, and for dbt's start-up. */
  readonly timeoutSeconds?: number | undefined;
  readonly env?: NodeJS.ProcessEnv | undefined;
}

/** The arguments of one `dbt show`. `scratch` is from `scratchFolder`. */
export function argumentsOf(
  template: string,
  project: Project,
  scratch: string,
  { profilesDir, target, vars }: DbtOptions,
): string[] {
  const optional = {
    '--profiles-dir': profilesDir && path.resolve(profilesDir),
    '--target': target,
    '--vars': vars,
  };
  // dbt 1.5 and 1.6 take global flags only before the command. Up to 1.8, --quiet hides results.
  return [
    ...['--log-format', 'json', '--log-level', 'info', '--log-path', path.join(scratch, 'logs')],
    ...['--no-version-check', '--no-send-anonymous-usage-stats'],
    ...['show', '--inline', template, '--output', 'json', '--limit', String(SHOWN_ROWS)],
    ...['--project-dir', project.root, '--target-path', scratch],
    ...Object.entries(optional).flatMap(([flag, value]) => (value ? [flag, value] : [])),
  ];
}

export function environment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const overridden = Object.keys(SETTINGS).map((name) => `DBT_ENGINE_${name}`);
  const kept = Object.entries(env).filter(
    ([name]) => !UNSET.test(name) && !overridden.includes(name),
  );
  const ours = Object.entries(SETTINGS).map(([name, value]) => [`DBT_${name}`, value] as const);
  const python = { PYTHONUNBUFFERED: '1', PYTHONIOENCODING: 'utf-8' };
  return { ...Object.fromEntries([...kept, ...ours]), ...python, DO_NOT_TRACK: '1' };
}

/** dbt's target and log folder for one run, so that the project's own are left as they are. */
export function scratchFolder({ root }: Project): string {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'grainline-dbt-'));
  const cache = 'partial_parse.msgpack';
  try {
    fs.copyFileSync(path.join(root, 'target', cache), path.join(folder, cache));
  } catch {
    // Then dbt parses the project afresh.
  }
  return folder;
}

/** dbt shows five rows unless told otherwise, and Core and Fusion spell "all" differently. */
const SHOWN_ROWS = 1_000_000;

/** A dbt that does not know one of these ignores it, which it would not do with a flag. */
const SETTINGS = {
  SEND_ANONYMOUS_USAGE_STATS: 'false',
  QUIET: 'false',
  // Rows pass through the log.
  LOG_LEVEL_FILE: 'none',
  WRITE_JSON: 'false',
  POPULATE_CACHE: 'false',
  INTROSPECT: 'true',
};

/** With these, a ref is a part of its table or the log a flood. */
const UNSET = /^DBT_(?:ENGINE_)?(?:EMPTY|SAMPLE|DEBUG)$/;
