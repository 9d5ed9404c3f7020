import type { Command } from 'commander';
import { reading } from '../command';
import { Refusal } from '../exit';
import { openFromFlags, type ProjectFlags } from '../open';

interface WatchFlags extends ProjectFlags {
  readonly baseline?: string;
}

export function registerWatch(program: Command): void {
  reading(program, 'watch', 'keep running, and print when a save changes a contract')
    .option(
      '--baseline <ref>',
      'a git ref, another checkout or a dbt target folder (default: the files as they are now)',
    )
    .action(runWatch);
}

async function runWatch(dir: string | undefined, flags: WatchFlags): Promise<void> {
  if (flags.manifest !== undefined)
    throw new Refusal("watch follows the project's files, so it takes no --manifest.");
  const { project, options } = openFromFlags(dir, flags).analysis;
  const { Watch } = await import('./watching');
  const watch = new Watch(project.root, options, flags);
  const stop = () => watch.stop();
  process.once('SIGINT', stop).once('SIGTERM', stop);
  // As in `grainline watch | head`.
  process.stdout.once('error', stop);
  await watch.run();
}
