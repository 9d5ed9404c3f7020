import { counted } from '../../../shared/src/counted';
import type { Level } from '../contracts/changes';
import type { Analysis } from '../workspace/analysis';
import { groupedByCause } from '../workspace/changes';
import type { Cause, ModelChange } from '../workspace/comparison';
import { relativePath } from '../workspace/reported';
import { changeTally, consumerNote, consumersInOrder } from './change-groups';
import type { Compared } from './compare';
import { faultText } from './open';
import { colour, highlighted, printable } from './terminal';

const PAINT: Readonly<Record<Level, (text: string) => string>> = {
  major: colour.red,
  minor: colour.yellow,
  none: colour.dim,
};

/** The rest are in the JSON. */
const MAX_CONSUMERS = 8;
const MAX_GAPS = 20;

export function diffText({ analysis, baseline, changes, gaps }: Compared): string[] {
  const gapLines = gaps.slice(0, MAX_GAPS).map((gap) => {
    const text = faultText(analysis, { ...gap, message: gap.reason });
    return `${colour.dim(gap.status.padEnd(7))} ${printable(text)}`;
  });
  if (gaps.length > MAX_GAPS)
    gapLines.push(`and ${gaps.length - MAX_GAPS} more; --format json lists them all`);
  const tally = changes.length > 0 ? changeTally(changes) : colour.green('No contract changed');
  const { label, commit, absent } = baseline;
  const id = commit && !commit.startsWith(label) ? ` (${commit.slice(0, 7)})` : '';
  const note = absent ? ', where the project did not exist' : '';
  const rest =
    gaps.length > 0 ? ` ${counted(gaps.length, 'file')} could not be compared in full.` : '';
  return [
    ...changesText(analysis, changes),
    ...(gaps.length > 0 ? [...gapLines, ''] : []),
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
  const names = consumersInOrder(change).map((each) => printable(each.name) + consumerNote(each));
  if (names.length === 0) return [line];
  const more = names.length > MAX_CONSUMERS ? ` and ${names.length - MAX_CONSUMERS} more` : '';
  return [
    line,
    `        ${colour.dim('read by')} ${names.slice(0, MAX_CONSUMERS).join(', ')}${more}`,
  ];
}
