import { Option, type Command } from 'commander';
import { openBaseline } from '../../workspace/comparison/baseline';
import { changesMarkdown } from './change-markdown';
import { diffText } from './change-text';
import { reading } from '../command';
import { CHANGE_GATES, compareProject, reachesGate, type Compared } from './compare';
import { diffReport } from './diff-json';
import { EXIT } from '../exit';
import { openFromFlags, type ProjectFlags } from '../open';
import { colour, print, printable, printJson } from '../terminal';
import { seekWitnesses, witnessText } from '../check/witness';

interface DiffFlags extends ProjectFlags {
  readonly baseline: string;
  readonly failOn: keyof typeof CHANGE_GATES;
  readonly fail: boolean;
  readonly witness?: boolean;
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
    .option('--witness', 'show each grain change on a handful of rows, before and after')
    .action(runDiff);

  // What action.yml runs. Its inputs arrive in the environment.
  program.command('github-action', { hidden: true }).action(async () => {
    const { runAction } = await import('../action/run');
    await runAction(process.env);
  });
}

async function runDiff(dir: string | undefined, flags: DiffFlags): Promise<void> {
  const opened = openFromFlags(dir, flags);
  const baseline = openBaseline(opened.analysis, flags.baseline);
  const bare = compareProject(opened, baseline, flags.select);
  const compared = flags.witness ? { ...bare, witnesses: await seekWitnesses(bare) } : bare;
  if (flags.format === 'json') printJson(diffReport(compared));
  else print(flags.format === 'markdown' ? changesMarkdown(compared) : textOf(compared));
  if (flags.fail && reachesGate(compared, flags.failOn)) process.exitCode = EXIT.gated;
}

/** Witnesses come after the changes, and before the closing tally. */
function textOf(compared: Compared): string[] {
  const shown = compared.changes.flatMap((change) => {
    const lines = witnessText(compared.witnesses?.get(change));
    const heading = `The grain of ${colour.bold(printable(change.node.label))}, before and after`;
    return lines.length > 0 ? [heading, ...lines, ''] : [];
  });
  return diffText(compared).toSpliced(-1, 0, ...shown);
}
