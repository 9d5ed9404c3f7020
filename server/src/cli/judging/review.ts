import { Option, type Command } from 'commander';
import { reading } from '../command';
import type { ReviewFlags } from './review-run';

export function registerReview(program: Command): void {
  const modes = ['list', 'status', 'item', 'fromLabels'];
  const others = (mode: string) => modes.filter((each) => each !== mode);
  reading(program, 'review', 'rule on findings and judgments, one card at a time')
    .option('--family <name>', 'only the judgments of this family')
    .option('--rule <name>', 'only the findings of this rule')
    .option('--model <name>', 'only the items of this model')
    .addOption(
      new Option('--show <which>', 'which items (default: open)').choices([
        'open',
        'reviewed',
        'dismissed',
        'all',
      ]),
    )
    .addOption(new Option('--list', 'print the queue').conflicts(others('list')))
    .addOption(
      new Option('--status', 'print the progress toward each gate, and agreement').conflicts(
        others('status'),
      ),
    )
    .addOption(new Option('--item <id>', 'print one card').conflicts(others('item')))
    .addOption(
      new Option('--agent <verdict>', "with --item: record a program's verdict")
        .choices(['agree', 'disagree', 'unclear'])
        .conflicts('restore'),
    )
    .option('--explanation <name>', 'with --agent agree: what explains a failing row')
    .option('--note <text>', 'with --agent: the reason')
    .option('--restore', 'with --item, at a terminal: bring back a dismissed finding')
    .option('--from-labels', "record the project's own tests and joins as labels on judgments")
    .action(async (dir: string | undefined, flags: ReviewFlags) => {
      const { runReview } = await import('./review-run');
      await runReview(dir, flags);
    });
}
