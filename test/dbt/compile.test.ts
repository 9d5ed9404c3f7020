import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { withEphemerals } from '../../server/src/project/context/ephemeral';
import { openProject } from '../../server/src/project/open';
import type { Project } from '../../server/src/project/project';
import { DIALECTS } from '../../server/src/sql/dialects';
import { tokenize } from '../../server/src/sql/tokenize';
import { createDiskHost } from '../../server/src/workspace/files/disk-host';

const FIXTURES = path.join(import.meta.dirname, 'fixtures');

interface ManifestNode {
  readonly resource_type: string;
  readonly compiled_code?: string;
  readonly depends_on: { readonly nodes?: readonly string[] };
}
type Nodes = Readonly<Record<string, ManifestNode>>;

describe.each(fs.readdirSync(FIXTURES))('%s', (name) => {
  const project = open(path.join(FIXTURES, name));
  const ids = project
    .nodes()
    .filter(({ kind }) => kind === 'model' || kind === 'snapshot')
    .map(({ id }) => id);
  let copy: string;
  let firstRun: Nodes;
  let laterRun: Nodes;

  beforeAll(async () => {
    copy = fs.mkdtempSync(path.join(os.tmpdir(), 'grainline-dbt-'));
    fs.cpSync(path.join(FIXTURES, name), copy, { recursive: true });
    if (fs.existsSync(path.join(copy, 'packages.yml'))) await dbt('deps', copy);
    // A build compiles each model once its parents exist, and before its own table does.
    await dbt('build', copy);
    firstRun = manifestIn(copy);
    await dbt('compile', copy);
    laterRun = manifestIn(copy);
  });
  afterAll(() => fs.rmSync(copy, { recursive: true, force: true }));

  test('has the same models and snapshots', () => {
    const theirs = Object.entries(firstRun)
      .filter(([, node]) => ['model', 'snapshot'].includes(node.resource_type))
      .map(([id]) => id);
    expect(ids.toSorted()).toEqual(theirs.toSorted());
  });

  test.each(ids)('%s has the same tokens and parents', (id) => {
    const { fault, branches } = project.render(id);
    expect(fault).toBeUndefined();
    const full = withEphemerals(project, id);
    expect(tokens(full)).toBe(tokens(firstRun[id]?.compiled_code));
    expect(tokens(branches?.[1]?.text ?? full)).toBe(tokens(laterRun[id]?.compiled_code));
    expect(new Set(project.parents(id))).toEqual(new Set(firstRun[id]?.depends_on.nodes));
  });
});

/** The fixtures document every column of the relations whose columns a macro reads. */
function open(root: string): Project {
  const project: Project = openProject(root.replaceAll(path.sep, '/'), createDiskHost(), {
    now: Date.now(),
    columnsOf: (id) => ({ columns: project.properties(id).columns, complete: true }),
  });
  return project;
}

function tokens(sql = '(no SQL)'): string {
  return tokenize(sql, DIALECTS.duckdb)
    .map(({ start, end }) => sql.slice(start, end))
    .join(' ');
}

async function dbt(command: string, cwd: string): Promise<void> {
  const env = { ...process.env, DO_NOT_TRACK: '1', DBT_SEND_ANONYMOUS_USAGE_STATS: 'false' };
  const args = ['--no-version-check', '--no-use-colors', command, '--profiles-dir', '.'];
  try {
    await promisify(execFile)(process.env.GRAINLINE_DBT ?? 'dbt', args, { cwd, env });
  } catch (cause) {
    throw new Error(`dbt ${command} failed\n${(cause as { stdout?: string }).stdout}`, { cause });
  }
}

function manifestIn(root: string): Nodes {
  const text = fs.readFileSync(path.join(root, 'target', 'manifest.json'), 'utf8');
  return (JSON.parse(text) as { nodes: Nodes }).nodes;
}
