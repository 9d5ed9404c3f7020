import type { Command } from 'commander';
import { reading } from '../command';
import { runInventory } from './inventory';
import { runOnboard } from './onboard';
import { runRender } from './render';
import { runTests } from './tests';
import { runTrace } from './trace';

export function registerReports(program: Command): void {
  reading(
    program,
    'onboard',
    'start here: what can be read, the top findings, and a starter grainline.yml',
  ).action(runOnboard);

  reading(program, 'inventory', "print each model's grain, columns and reach")
    .option('--write <file>', 'write the inferences to a generated YAML file')
    .option('--html [file]', 'write a page to browse (default: to standard output)')
    .action(runInventory);

  reading(
    program,
    'trace <model.column>',
    'follow a column up to its sources and down to its readers',
  ).action(runTrace);

  reading(program, 'tests', 'list the missing tests, the furthest-reaching first').action(runTests);

  reading(program, 'render', 'print or write the SQL that the Jinja gives')
    .option('--out <folder>', 'write each model there, at its own relative path')
    .action(runRender);
}
