import type { Command } from 'commander';
import { PRACTICE_CLASSES } from '../../../../shared/src/practices-report';
import { failOnOption, reading } from '../command';
import type { PracticesFlags } from './practices-run';

export function registerPractices(program: Command): void {
  reading(program, 'practices', "dbt-project-evaluator's rules, from the graph alone")
    .option(
      '--only <names>',
      `only these rules or classes (${PRACTICE_CLASSES.join(', ')}), with commas between`,
    )
    .option('--all', 'list every finding, not just the first of each class')
    .addOption(failOnOption('; enforce findings are warnings'))
    .option('--no-fail', 'the same as --fail-on never')
    .action(async (dir: string | undefined, flags: PracticesFlags) => {
      (await import('./practices-run')).runPractices(dir, flags);
    });
}
