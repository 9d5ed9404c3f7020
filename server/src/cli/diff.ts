import { Option, type Command } from 'commander';
import { openBaseline } from '../workspace/baseline';
import { changesMarkdown } from './change-markdown';
import { diffText } from './change-text';
import { reading } from './command';
import { CHANGE_GATES, compareProject, reachesGate } from './compare';
import { diffReport } from './diff-json';
import { EXIT } from './exit';
import { openFromFlags, type ProjectFlags } from './open';
import { print, printJson } from './terminal';

interface DiffFlags extends ProjectFlags {
  readonly baseline: string;
  readonly failOn: keyof typeof CHANGE_GATES;
  readonly fail: boolean;
}

export function registerDiff(program: Command): void {
  reading(program, 'diff', 'say whose meaning changed, and whom that breaks', [
    'text',
    'json',
    'markdown',
  ])
    .option(
      '--baseline <ref|dir>',
      'a git ref (main... is where HEAD left main), a checkout or a dbt target',
      'HEAD',
    )
    .addOption(
      new Option('--fail-on <level>', 'exit 1 on a change of this level or above')
        .choices(Object.keys(CHANGE_GATES))
        .default('never'),
    )
    .option('--no-fail', 'the same as --fail-on never')
    .action(runDiff);

  // What action.yml runs. Its inputs arrive in the environment.
  program.command('github-action', { hidden: true }).action(async () => {
    const { runAction } = await import('./action/run');
    await runAction(process.env);
  });
}

function runDiff(dir: string | undefined, flags: DiffFlags): void {
  const opened = openFromFlags(dir, flags);
  const baseline = openBaseline(opened.analysis, flags.baseline);
  const compared = compareProject(opened, baseline, flags.select);
  if (flags.format === 'json') printJson(diffReport(compared));
  else print(flags.format === 'markdown' ? changesMarkdown(compared) : diffText(compared));
  if (flags.fail && reachesGate(compared, flags.failOn)) process.exitCode = EXIT.gated;
}
