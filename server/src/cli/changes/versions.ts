import type { Command } from 'commander';
import { reading } from '../command';
import { runVersionCheck } from './version-check';
import { runVersionStamps } from './version-stamps';

export function registerVersions(program: Command): void {
  reading(program, 'version-check', 'exit 1 if a contract changed and meta.version did not rise')
    .requiredOption('--baseline <ref|dir>', 'a git ref, another checkout or a dbt target folder')
    .option('--bump', 'print the edit that raises each version')
    .option('--write', 'make those edits')
    .option('--only-versioned', 'pass over the models that have never had a meta.version')
    .action(runVersionCheck);

  reading(program, 'version-stamps', 'list the models whose rows do not say which logic wrote them')
    .option('--recommend', 'print the line to add')
    .action(runVersionStamps);
}
