import { counted } from '../../../../shared/src/counted';
import type { Consumer, ModelChange } from '../../workspace/comparison/comparison';

/** Those that aggregate come first, since their totals move. Exposures come last. */
export function consumersInOrder({ consumers }: ModelChange): Consumer[] {
  const rank = ({ kind, aggregates }: Consumer) => (aggregates ? 0 : kind === 'model' ? 1 : 2);
  return consumers.toSorted((a, b) => rank(a) - rank(b));
}

export function consumerNote({ kind, aggregates }: Consumer): string {
  return aggregates ? ' (aggregates)' : kind === 'exposure' ? ' (exposure)' : '';
}

/** "2 major, 1 minor and 3 other changes in 4 models". */
export function changeTally(changes: readonly ModelChange[]): string {
  const parts = (['major', 'minor', 'none'] as const).flatMap((level) => {
    const count = changes.filter((change) => change.level === level).length;
    if (level === 'none' && count === changes.length) return [String(count)];
    return count === 0 ? [] : [`${count} ${level === 'none' ? 'other' : level}`];
  });
  const listed = [parts.slice(0, -1).join(', '), parts.at(-1)].filter(Boolean).join(' and ');
  const models = new Set(changes.map(({ node }) => node.id)).size;
  return `${listed} change${/^1( |$)/.test(parts.at(-1) ?? '') ? '' : 's'} in ${counted(models, 'model')}`;
}
