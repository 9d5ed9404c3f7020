// The benchmark command: see docs/benchmarks.md.
import os from 'node:os';
import { Command } from 'commander';
import { compareWithBouncer, type BouncerOptions } from './bouncer';
import { compareWithDbt } from './compiled';
import { measureReading } from './reading';
import { refuteWithRows } from './refute';
import { drawSample } from './sample';
import { speedCommand } from './speed/command';
import { measureSyntax } from './syntax';
import { percent, printTable } from './table';
import { measureWitnesses, type WitnessOptions } from './witness';

const bench = new Command('npm run bench --');

bench
  .command('reading')
  .description('how much of each project is read, and what is known of it')
  .argument('<folders...>', 'projects, or folders of projects')
  .action((folders: string[]) => {
    console.log(`${os.cpus().length} x ${os.cpus()[0]?.model}, Node ${process.version}\n`);
    printTable(measureReading(folders));
  });

bench
  .command('syntax')
  .description("how many of SQLFluff's query fixtures parse")
  .argument('<folder>', "SQLFluff's test/fixtures/dialects")
  .action((folder: string) => {
    const rows = measureSyntax(folder);
    const total = (field: 'queries' | 'parsed') => rows.reduce((sum, row) => sum + row[field], 0);
    const all = { folder: 'all', dialect: '', queries: total('queries'), parsed: total('parsed') };
    printTable(
      [...rows, all].map(({ folder, dialect, queries, parsed }) => ({
        folder,
        dialect,
        queries,
        parsed,
        share: percent(parsed, queries),
      })),
    );
  });

bench
  .command('dbt')
  .description('our SQL and column names against those of real dbt')
  .argument('<projects...>', 'projects that dbt has built into a .duckdb file in their folder')
  .action(async (projects: string[]) => {
    const rows = [];
    for (const project of projects) rows.push(await compareWithDbt(project));
    printTable(rows);
  });

bench
  .command('rows')
  .description('derived keys and not-nulls against the rows that dbt built')
  .argument('<projects...>', 'projects that dbt has built into a .duckdb file in their folder')
  .action(async (projects: string[]) => {
    const rows = [];
    for (const project of projects) rows.push(await refuteWithRows(project));
    printTable(rows);
  });

bench
  .command('sample')
  .description('a seeded sample of errors and warnings, spread over rules and projects')
  .argument('<folders...>', 'projects, or folders of projects')
  .option('--size <count>', 'how many', Number, 100)
  .option('--seed <number>', 'the seed', Number, 1)
  .action((folders: string[], options: { size: number; seed: number }) => {
    console.log(JSON.stringify(drawSample(folders, options), null, 2));
  });

bench
  .command('witness')
  .description('how many findings are shown on rows, and how soon')
  .argument('<folders...>', 'projects, or folders of projects')
  .option('--serious', 'only errors and warnings')
  .option('--every <count>', 'one model in this many', Number, 1)
  .option('--engine <folder>', 'the engine that `npm run build` wrote', 'dist/duckdb')
  .action(async (folders: string[], options: WitnessOptions) => {
    printTable(await measureWitnesses(folders, options));
  });

bench
  .command('conventions')
  .description('the failing checks against those of real dbt-bouncer, with every check on')
  .argument('<projects...>', 'projects that dbt has parsed or built')
  .option('--bouncer <program>', 'dbt-bouncer', 'dbt-bouncer')
  .option('--artifacts <folder>', "dbt's artifacts (default: the project's target)")
  .action((projects: string[], options: BouncerOptions) => {
    printTable(projects.map((project) => compareWithBouncer(project, options)));
  });

bench.addCommand(speedCommand());

void bench.parseAsync();
