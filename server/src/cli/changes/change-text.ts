import { counted } from '../../../../shared/src/counted';
import type { Level } from '../../contracts/changes';
import type { Analysis } from '../../workspace/analysis';
import { groupedByCause } from '../../workspace/comparison/changes';
import type { Cause, ModelChange } from '../../workspace/comparison/comparison';
import { relativePath } from '../../workspace/reported';
import { changeTally, consumerNote, consumersInOrder } from './change-groups';
import type { Compared } from './compare';
import { colour, highlighted, printable, shortList } from '../terminal';
import { gapLines } from '../check/text-report';

const PAINT: Readonly<Record<Level, (text: string) => string>> = {
  major: colour.red,
  minor: colour.yellow,
  none: colour.dim,
};

/** The rest are in the JSON. */
const MAX_CONSUMERS = 8;

export function diffText({ analysis, baseline, changes, gaps }: Compared): string[] {
  const tally = changes.length > 0 ? changeTally(changes) : colour.green('No contract changed');
  const { label, commit, absent } = baseline;
  const id = commit && !commit.startsWith(label) ? ` (${commit.slice(0, 7)})` : '';
  const note = absent ? ', where the project did not exist' : '';
  const rest =
    gaps.length > 0 ? ` ${counted(gaps.length, 'file')} could not be compared in full.` : '';
  return [
    ...changesText(analysis, changes),
    ...gapLines(analysis, gaps),
    `${tally} against ${printable(label)}${id}${note}.${rest}`,
  ];
}

/** Changes under their causes, majors first. A blank line ends each group. */
export function changesText(present: Analysis, changes: readonly ModelChange[]): string[] {
  return groupedByCause(changes).flatMap((group) => [
    heading(present, group.cause),
    ...group.changes.flatMap(changeLines),
    '',
  ]);
}

// A line that began with a user's text could be taken for a workflow command.
function heading(present: Analysis, { kind, label, place }: Cause): string {
  const line = place && present.lines(place.file).lineAt(place.start) + 1;
  const at = place && colour.cyan(printable(`${relativePath(present, place.file)}:${line ?? 1}`));
  const name = colour.bold(printable(label));
  return kind === 'yaml'
    ? `Edit to ${at ?? name}`
    : `Edit to ${kind} ${name}${at ? ` at ${at}` : ''}`;
}

function changeLines(change: ModelChange): string[] {
  const { level, node, message } = change;
  const line = `  ${PAINT[level](level.padEnd(5))} ${printable(node.label)}: ${highlighted(message)}`;
  const names = consumersInOrder(change).map((each) => each.name + consumerNote(each));
  if (names.length === 0) return [line];

  return [line, `        ${colour.dim('read by')} ${shortList(names, MAX_CONSUMERS)}`];
}
