import { Option, type Command } from 'commander';
import { reading } from '../command';
import { runConfig } from './config';
import { runExplain } from './explain';
import { runInit } from './init';

export function registerSetup(program: Command): void {
  reading(program, 'init', 'write a starter grainline.yml').action(runInit);

  reading(program, 'config', 'print the settings in force, and where each comes from')
    .option('--check', 'make one call to the judging model, with nothing of the project')
    .action(runConfig);

  program
    .command('explain [rule]')
    .description('say what a rule finds and why, or list the rules')
    .addOption(
      new Option('--format <format>', 'how to print the result')
        .choices(['text', 'json'])
        .default('text'),
    )
    .action(runExplain);
}
