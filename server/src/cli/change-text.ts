import type { Level } from '../contracts/changes';
import type { Analysis } from '../workspace/analysis';
import type { Cause, ModelChange } from '../workspace/comparison';
import { relativePath } from '../workspace/inventory';
import { consumerNote, consumersInOrder, groupedByCause } from './change-groups';
import { colour, highlighted, printable } from './terminal';

const PAINT: Readonly<Record<Level, (text: string) => string>> = {
  major: colour.red,
  minor: colour.yellow,
  none: colour.dim,
};

/** The rest are in the JSON. */
const MAX_CONSUMERS = 8;

/** Changes under their causes, majors first. A blank line ends each group. */
export function changesText(present: Analysis, changes: readonly ModelChange[]): string[] {
  return groupedByCause(changes).flatMap((group) => [
    heading(present, group.cause),
    ...group.changes.flatMap(changeLines),
    '',
  ]);
}

function heading(present: Analysis, { kind, label, place }: Cause): string {
  const name = colour.bold(
    printable(kind === 'macro' || kind === 'var' ? `${kind} ${label}` : label),
  );
  if (!place) return name;
  const line = present.lines(place.file).lineAt(place.start) + 1;
  const at = colour.cyan(printable(`${relativePath(present, place.file)}:${line}`));
  return kind === 'yaml' ? at : `${name} ${at}`;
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
