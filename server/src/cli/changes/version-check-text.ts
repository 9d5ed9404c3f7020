import { counted } from '../../../../shared/src/counted';
import type { CheckedVersion, VersionCheckReport } from '../../../../shared/src/versions-report';
import { colour, highlighted, printable } from '../terminal';

/** For each model, and of the gaps. The JSON has them all. */
const MAX_LISTED = 5;

export function versionCheckText({ baseline, models, gaps }: VersionCheckReport): string[] {
  const count = (...statuses: CheckedVersion['status'][]) =>
    models.filter(({ status }) => statuses.includes(status)).length;
  const tally = [
    `${counted(models.length, 'model')} changed contract since ${printable(baseline)}`,
    count('risen') > 0 && `${count('risen')} already raised`,
    count('bumped') > 0 && `${count('bumped')} raised now`,
    `${counted(count('owed', 'invalid'), 'version bump')} owed`,
  ];
  const unpaid = models.filter(({ status, obstacle }) => status === 'owed' && !obstacle);
  const next = unpaid.some(({ edit }) => edit)
    ? '--write makes these edits.'
    : '--bump prints the edits, and --write makes them.';
  return [
    ...models.flatMap((model) => [...modelText(model), '']),
    ...some(gaps.map(({ path, reason }) => highlighted(`Not compared: ${path}: ${reason}`))),
    `${tally.filter(Boolean).join(', ')}.${unpaid.length > 0 ? ` ${next}` : ''}`,
  ];
}

function modelText(model: CheckedVersion): string[] {
  const { changes, edit, obstacle } = model;
  const details = [
    ...some(changes.map(({ level, message }) => `${colour.dim(level)}  ${highlighted(message)}`)),
    ...(edit
      ? [
          colour.cyan(printable(`${edit.path}${edit.creates ? ' (new)' : `:${edit.line}`}`)),
          ...edit.removed.map((line) => colour.red(`- ${printable(line)}`)),
          ...edit.added.map((line) => colour.green(`+ ${printable(line)}`)),
        ]
      : []),
    ...(obstacle === undefined ? [] : [colour.yellow(`Not raised: ${printable(obstacle)}.`)]),
  ];
  const paint = model.status === 'risen' || model.status === 'bumped' ? colour.green : colour.red;
  return [
    `${colour.bold(printable(model.model))}  ${paint(printable(verdictText(model)))}`,
    ...details.map((line) => `  ${line}`),
  ];
}

function verdictText({ status, level, before, after, needed }: CheckedVersion): string {
  const was = before ?? 'no version';
  switch (status) {
    case 'risen':
      return `${was} → ${after ?? ''} covers a ${level} change`;
    case 'bumped':
      return `${was} → ${after ?? ''} written, for a ${level} change`;
    case 'invalid':
      return `meta.version "${after ?? ''}" is not major.minor, such as "1.0"`;
    case 'owed': {
      const now =
        after === null ? 'it has none' : `it is ${after === before ? 'still ' : ''}${after}`;
      const earlier = before !== null && before !== after ? `, and was ${before}` : '';
      return `a ${level} change needs meta.version ${needed ?? ''}; ${now}${earlier}`;
    }
  }
}

function some(lines: readonly string[]): string[] {
  const more = lines.length - MAX_LISTED;
  const rest = more > 0 ? [`and ${more} more; --format json lists them all`] : [];
  return [...lines.slice(0, MAX_LISTED), ...rest];
}
