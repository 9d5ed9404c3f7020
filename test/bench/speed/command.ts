import fs from 'node:fs';
import os from 'node:os';
import { Command, InvalidArgumentError } from 'commander';
import { printTable, type Row } from '../table';
import { measureCold, type ColdOptions } from './cold';
import { measureSoak, measureWindow } from './memory';
import { CLI } from './processes';
import { measureScale } from './scale';
import { copyOf, rootsUnder, type Subject } from './subject';
import { measureOpening, measureTyping, type TypingOptions } from './typing';
import { measureWideEdits } from './wide-edits';

const PARTS = {
  cold: 'cold check, beside the peers that are given',
  typing: 'keystroke to published diagnostics, and hover',
  opening: 'starting the server to the first squiggle in the open file',
  wide: 'editing a hub model, a widely used macro and the largest YAML file',
  window: 'one server over all the projects: memory, and CPU when idle',
  soak: 'memory over many edits',
  scale: 'generated projects of each size',
};
type Part = keyof typeof PARTS;

interface Options extends ColdOptions, TypingOptions, Partial<Record<Part, boolean>> {
  readonly edits: number;
  readonly sizes: readonly number[];
}

export function speedCommand(): Command {
  const command = new Command('speed')
    .description('time and memory of the built program; with no part named, all of them')
    .argument('[folders...]', 'projects, or folders of projects; edits go to a copy');
  for (const [part, description] of Object.entries(PARTS)) command.option(`--${part}`, description);
  return command
    .option('--dblect <program>', 'also time `dblect check`')
    .option('--dbt <program>', "also time `dbt compile`, which runs the project's code")
    .option('--compiled <folder>', 'where the peers run: a copy with its own profiles.yml')
    .option('--runs <count>', 'cold runs to take the median of', count, 3)
    .option('--sample <count>', 'models to type in', count, 30)
    .option('--edits <count>', 'edits in the soak', count, 10_000)
    .option(
      '--sizes <counts>',
      'models to generate',
      (text) => text.split(',').map(count),
      [500, 5000],
    )
    .option('--seed <number>', 'the seed', count, 1)
    .action(async (folders: string[], options: Options) => {
      await measure(folders, options).catch((error: unknown) => {
        command.error(error instanceof Error ? error.message : String(error));
      });
    });
}

async function measure(folders: readonly string[], options: Options): Promise<void> {
  const all = Object.keys(PARTS) as Part[];
  const parts = all.some((part) => options[part]) ? all.filter((part) => options[part]) : all;
  const roots = rootsUnder(folders);
  if (!fs.existsSync(CLI)) throw new Error(`${CLI} is missing: run npm run build.`);
  if (roots.length === 0 && parts.some((part) => part !== 'scale'))
    throw new Error('Name a project: only --scale needs none.');
  if (options.compiled !== undefined && roots.length !== 1)
    throw new Error('--compiled stands for one project, so name just one.');
  const eachRoot = async (rowsOf: (root: string) => Row[] | Promise<Row | Row[]>) => {
    const rows: Row[] = [];
    for (const root of roots) rows.push(...[await rowsOf(root)].flat());
    return rows;
  };
  const eachCopy = (rowsOf: (subject: Subject) => Promise<Row | Row[]>) =>
    eachRoot((root) => rowsOf(copyOf(root)));
  const measures: Record<Part, () => Promise<Row[]>> = {
    cold: () => eachRoot((root) => measureCold(root, options)),
    typing: () => eachCopy((subject) => measureTyping(subject, options)),
    opening: () => eachCopy((subject) => measureOpening(subject, options)),
    wide: () => eachCopy((subject) => measureWideEdits(subject, options.seed)),
    window: async () => [await measureWindow(roots)],
    soak: () => eachCopy((subject) => measureSoak(subject, options.edits, options.seed)),
    scale: () => measureScale(options.sizes, options),
  };
  const machine = `${os.availableParallelism()} x ${os.cpus()[0]?.model}, Node ${process.version}`;
  console.log(`${machine}, load ${os.loadavg()[0].toFixed(1)}`);
  for (const part of parts) {
    console.log(`\n${part}: ${PARTS[part]}\n`);
    printTable(await measures[part]());
  }
}

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}
