import { Option, type Command } from 'commander';
import { PRACTICE_CLASSES } from '../../../../shared/src/practices-report';
import { reading } from '../command';
import type { PracticesFlags } from './practices-run';

export function registerPractices(program: Command): void {
  reading(program, 'practices', "dbt-project-evaluator's rules, from the graph alone")
    .option(
      '--only <names>',
      `only these rules or classes (${PRACTICE_CLASSES.join(', ')}), with commas between`,
    )
    .option('--all', 'list every finding, not just the first of each class')
    .addOption(
      new Option(
        '--fail-on <severity>',
        'exit 1 on a finding this severe; enforce findings are warnings (default: error)',
      ).choices(['error', 'warning', 'warn', 'info', 'never']),
    )
    .option('--no-fail', 'the same as --fail-on never')
    .action(async (dir: string | undefined, flags: PracticesFlags) => {
      (await import('./practices-run')).runPractices(dir, flags);
    });
}
