import type { Command } from 'commander';
import { reading } from '../command';
import type { ExportFlags } from './export-run';

export function registerExport(program: Command): void {
  reading(program, 'export', 'write what is known as seeds, for dbt seed to load')
    .option('--out <folder>', "where to write them (default: the project's seeds/grainline)")
    .action(async (dir: string | undefined, flags: ExportFlags) => {
      (await import('./export-run')).runExport(dir, flags);
    });
}
