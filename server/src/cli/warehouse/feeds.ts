import { Option, type Command } from 'commander';
import type { AdjudicateFlags } from './adjudicate';
import { reading } from '../command';
import { parseDollars, wholeNumber } from '../flag-values';
import type { RowFlags } from './row-commands';
import { querying } from './warehouse';

/** As many of one test as someone will read in a sitting. */
const DEFAULT_ROWS = 25;
/** Each row becomes a card, and passes through dbt's log. */
const MAX_ROWS = 1000;

export function registerFeeds(program: Command): void {
  const onRows = (name: string, description: string) =>
    querying(reading(program, name, description))
      .addOption(
        new Option(
          '--print-state',
          'with send_rows: print what would be judged, and send nothing',
        ).conflicts(['emit', 'dryRun']),
      )
      .option('--max-spend <usd>', 'with send_rows: the most to spend on judging', parseDollars);

  onRows('feeds', 'count placeholders, such as -9999, in your sources and seeds').action(
    async (dir: string | undefined, flags: RowFlags) => {
      const { runFeeds } = await import('./feeds-run');
      await runFeeds(dir, flags);
    },
  );
  onRows('adjudicate', "put the rows that dbt's store_failures kept up for review")
    .option(
      '--rows <count>',
      'the most rows to read of each test',
      wholeNumber(MAX_ROWS),
      DEFAULT_ROWS,
    )
    .option(
      '--artifacts <folder>',
      "the target folder of the run of dbt test (default: the project's)",
    )
    .action(async (dir: string | undefined, flags: AdjudicateFlags) => {
      const { runAdjudicate } = await import('./adjudicate');
      await runAdjudicate(dir, flags);
    });
}
