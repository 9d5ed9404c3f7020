import type { Level } from '../contracts/changes';
import type { Cause, Consumer, ModelChange } from '../workspace/comparison';
import { counted } from './terminal';

/** The changes that go back to one cause, by model. */
export interface ChangeGroup {
  readonly cause: Cause;
  readonly level: Level;
  readonly changes: readonly ModelChange[];
}

export const LEVELS: readonly Level[] = ['major', 'minor', 'none'];

/** Majors first, among the groups and within each. The edited model leads those that it reaches. */
export function groupedByCause(changes: readonly ModelChange[]): ChangeGroup[] {
  const rank = ({ level }: { level: Level }) => LEVELS.indexOf(level);
  const reached = ({ node, cause }: ModelChange) => Number(node.label !== cause.label);
  const groups = new Map<string, ChangeGroup & { changes: ModelChange[] }>();
  for (const change of changes.toSorted((a, b) => rank(a) - rank(b) || reached(a) - reached(b))) {
    const { cause, level } = change;
    const key = `${cause.kind} ${cause.label}`;
    const group = groups.get(key) ?? { cause, level, changes: [] };
    groups.set(key, group);
    group.changes.push(change);
  }
  return [...groups.values()];
}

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
  const parts = LEVELS.flatMap((level) => {
    const count = changes.filter((change) => change.level === level).length;
    if (level === 'none' && count === changes.length) return [String(count)];
    return count === 0 ? [] : [`${count} ${level === 'none' ? 'other' : level}`];
  });
  const listed = [parts.slice(0, -1).join(', '), parts.at(-1)].filter(Boolean).join(' and ');
  const models = new Set(changes.map(({ node }) => node.id)).size;
  return `${listed} change${/^1( |$)/.test(parts.at(-1) ?? '') ? '' : 's'} in ${counted(models, 'model')}`;
}
