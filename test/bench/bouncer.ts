import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parse, stringify } from 'yaml';
import { CHECKS } from '../../server/src/conventions/catalogue';
import { categoryOf, type Category } from '../../server/src/conventions/check';
import type { ConventionsReport } from '../../shared/src/conventions-report';
import type { Row } from './table';

export interface BouncerOptions {
  readonly bouncer: string;
  /** Default: the project's `target`. */
  readonly artifacts?: string;
}

interface Result {
  readonly check_run_id: string;
  readonly outcome: string;
  readonly unique_id: string | null;
}

/** The artifact that dbt-bouncer refuses to start without, if the category has any entry. */
const NEEDED: Record<Category, string> = {
  manifest_checks: 'manifest.json',
  catalog_checks: 'catalog.json',
  run_results_checks: 'run_results.json',
  info_schema_checks: 'info_schema',
};

/** Both tools on every check that the artifacts allow. We are not shown the manifest. */
export function compareWithBouncer(root: string, options: BouncerOptions): Row {
  const artifacts = path.resolve(options.artifacts ?? path.join(root, 'target'));
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'grainline-bouncer-'));
  try {
    const entries = entriesFor(artifacts);
    const config = path.join(folder, 'dbt-bouncer.yml');
    const output = path.join(folder, 'results.json');
    fs.writeFileSync(config, stringify({ dbt_artifacts_dir: artifacts, ...entries }));
    const flags = ['--config-file', config];
    run(options.bouncer, ['run', ...flags, '--output-file', output, '--output-format', 'json']);
    const results = JSON.parse(fs.readFileSync(output, 'utf8')) as Result[];
    const args = ['dist/cli.js', 'conventions', root, ...flags, '--format', 'json'];
    const report = JSON.parse(run(process.execPath, args)) as ConventionsReport;
    return { Project: path.basename(root), ...agreement(results, report, Object.values(entries)) };
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

function entriesFor(artifacts: string): Record<string, object[]> {
  const given = parse(fs.readFileSync('test/bench/every-check.yml', 'utf8')) as Record<
    string,
    object
  >;
  const entries: Record<string, object[]> = {};
  for (const check of CHECKS) {
    const category = categoryOf(check);
    if (!fs.existsSync(path.join(artifacts, NEEDED[category]))) continue;
    const variants = [given[check.name] ?? {}].flat();
    (entries[category] ??= []).push(...variants.map((each) => ({ name: check.name, ...each })));
  }
  return entries;
}

/** Differences go to standard error. */
function agreement(results: Result[], { checks }: ConventionsReport, categories: object[][]): Row {
  const indexes = categories.flatMap((entries) => entries.map((_, index) => index));
  const pair = (entry: string, id: string | null) =>
    `${entry} ${id === null || id.startsWith('project.') ? 'project' : id}`;
  const pairsOf = (ids: (check: (typeof checks)[number]) => readonly string[]) =>
    new Set(
      checks.flatMap((check, at) =>
        ids(check).map((id) => pair(`${check.name}:${indexes[at]}`, id)),
      ),
    );
  const ours = pairsOf(({ failed }) => failed);
  const undecided = pairsOf(({ notRun }) => notRun.map(({ resource }) => resource));
  const theirs = new Set(
    results
      .filter(({ outcome }) => outcome !== 'success')
      .map(({ check_run_id: run, unique_id: id }) => pair(run.split(':', 2).join(':'), id)),
  );
  const listed = (label: string, pairs: string[]) => {
    for (const each of pairs) console.error(`${label}: ${each}`);
    return pairs.length;
  };
  const missed = [...theirs].filter((each) => !ours.has(each));
  return {
    Checks: new Set(checks.map(({ name }) => name)).size,
    Pairs: results.length,
    'Both fail': theirs.size - missed.length,
    'Only we fail': listed(
      'only ours',
      [...ours].filter((each) => !theirs.has(each)),
    ),
    'Only it fails': listed(
      'only theirs',
      missed.filter((each) => !undecided.has(each)),
    ),
    'It fails, we do not run': listed(
      'not run',
      missed.filter((each) => undecided.has(each)),
    ),
  };
}

/** Both tools exit 1 when a check fails. */
function run(program: string, args: string[]): string {
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  if (status !== 0 && status !== 1) throw error ?? new Error(`${program}: ${stderr}${stdout}`);
  return stdout;
}
