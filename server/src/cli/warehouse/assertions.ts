import path from 'node:path';
import type { Command } from 'commander';
import { counted } from '../../../../shared/src/counted';
import { SCHEMA_VERSION } from '../../../../shared/src/report';
import { nameOfCheck } from '../../warehouse/assertions/checks';
import { writeScripts } from '../../warehouse/assertions/folder';
import { scriptsOf, type Scripts, type SkipReason } from '../../warehouse/assertions/scripts';
import type { Analysis } from '../../workspace/analysis';
import { canonicalPath, disk } from '../../workspace/files/disk';
import { openSubjects, schemaOption, someOf } from './assertion-subjects';
import { reading } from '../command';
import { Refusal } from '../exit';
import { refuseWhereDbtReads } from '../generated';
import { registerHistory } from './history';
import { faultText, warnOfBrokenFiles, type ProjectFlags } from '../open';
import { print, printable, printJson, warn } from '../terminal';

interface AssertionFlags extends ProjectFlags {
  readonly out: string;
  readonly schema: string;
  readonly profilesDir?: string;
  readonly separateSetup?: boolean;
  readonly runResults?: string;
}

export function registerAssertions(program: Command): void {
  reading(program, 'assertions', 'write SQL scripts that test each model after a load')
    .requiredOption('--out <folder>', 'where to write the scripts')
    .addOption(schemaOption())
    .option('--profiles-dir <folder>', 'where profiles.yml is, as in dbt')
    .option(
      '--run-results <file>',
      "also write a script that records this run_results.json's loads",
    )
    .option('--separate-setup', 'create the schema and its tables in a script of their own')
    .action(runAssertions);
  registerHistory(program);
}

function runAssertions(dir: string | undefined, flags: AssertionFlags): void {
  if (flags.profilesDir !== undefined)
    process.env.DBT_PROFILES_DIR = path.resolve(flags.profilesDir);
  const { analysis, nodes } = openSubjects(dir, flags);
  refuseModelFolder(analysis, flags.out);
  const runResults = flags.runResults === undefined ? undefined : readRunResults(flags.runResults);
  const scripts = scriptsOf(analysis, nodes, { ...flags, runResults });
  const { models, setup, loads, faults, omissions, skipped } = scripts;
  if (faults.length > 0)
    throw new Refusal(faults.map((fault) => printable(faultText(analysis, fault))).join('\n'));
  const [unnamed] = skipped.filter(({ reason }) => reason === 'unknown_name');
  if (unnamed && models.length === 0)
    throw new Refusal(`no script was written for ${unnamed.node.label}: ${SKIPPED.unknown_name}.`);

  warnOfBrokenFiles(analysis);
  for (const omission of omissions) warn(faultText(analysis, omission));
  if (analysis.project.engine().dialect.name === 'generic')
    warn('the dialect is not known, so the scripts may not suit your engine. Pass --dialect.');
  const bare = models.flatMap(({ node, isBare }) => (isBare ? node.label : []));
  if (bare.length > 0)
    warn(
      `no profile says where dbt builds ${someOf(bare)}, so the scripts look in the schema of the session that runs them. For full names, pass --profiles-dir or --manifest.`,
    );
  const files = [setup, ...models, loads].filter((each) => each !== undefined);
  const removed = writeScripts(flags.out, analysis.project.name(), files, scripts.isCurrent);
  if (flags.format === 'json') printJson(reportOf(analysis, scripts, removed));
  else print(summaryOf(analysis, scripts, removed, flags).map(printable));
}

const SKIPPED: Readonly<Record<SkipReason, string>> = {
  ephemeral: 'an ephemeral model has no table',
  unknown_name: 'no profile says where dbt builds it. Pass --profiles-dir or --manifest',
};

function summaryOf(
  { project }: Analysis,
  { models, setup, loads, skipped }: Scripts,
  removed: readonly string[],
  { out, schema, manifest }: AssertionFlags,
): string[] {
  const checks = models.flatMap((model) => model.checks);
  const derived = checks.filter(({ origin }) => origin === 'derived').length;
  const lines = [
    `Wrote ${counted(models.length, 'script')} to ${out}, with ${counted(checks.length, 'check')}: ${checks.length - derived} declared, ${derived} derived.`,
  ];
  if (models[0]) {
    lines.push(
      `They read the tables of target ${project.target().name}, such as ${models[0].relation}, and record in ${schema}.`,
    );
    if (manifest === undefined) lines.push("If that is not dbt's name for it, pass --manifest.");
  }
  if (setup) lines.push(`${setup.file} creates the tables. Run it once, before the others.`);
  if (loads) lines.push(`${loads.file} records ${counted(loads.count, 'load')} by dbt.`);
  for (const [reason, cause] of Object.entries(SKIPPED)) {
    const names = skipped.flatMap((each) => (each.reason === reason ? each.node.label : []));
    if (names.length > 0) lines.push(`Skipped ${someOf(names)}: ${cause}.`);
  }
  if (removed.length > 0)
    lines.push(`Removed ${counted(removed.length, 'stale script')}: ${someOf(removed)}.`);
  return [...lines, 'Run them after each load. Next: grainline history'];
}

function reportOf({ project }: Analysis, scripts: Scripts, removed: readonly string[]) {
  return {
    schemaVersion: SCHEMA_VERSION,
    dialect: project.engine().dialect.name,
    target: project.target().name,
    scripts: scripts.models.map(({ node, file, relation, checks }) => ({
      ...{ id: node.id, model: node.label, file, relation },
      checks: checks.map((check) => {
        const { kind, origin, severity } = check;
        return { name: nameOfCheck(check), kind, origin, severity };
      }),
    })),
    setup: scripts.setup?.file ?? null,
    loads: scripts.loads ? { file: scripts.loads.file, count: scripts.loads.count } : null,
    skipped: scripts.skipped.map(({ node, reason }) => ({ model: node.label, reason })),
    removed,
  };
}

function refuseModelFolder(analysis: Analysis, folder: string): void {
  try {
    refuseWhereDbtReads(analysis, path.join(folder, 'script.sql'));
  } catch (cause) {
    if (!(cause instanceof Refusal)) throw cause;
    const message = `--out: dbt would read the scripts in ${folder} as part of the project. Try --out assertions.`;
    throw new Refusal(message, { cause });
  }
}

function readRunResults(file: string): { file: string; text: string } {
  const { text, fault = 'it does not exist' } = disk.read(canonicalPath(file)) ?? {};
  if (text === undefined) throw new Refusal(`--run-results: ${file} cannot be read: ${fault}.`);
  return { file, text };
}
