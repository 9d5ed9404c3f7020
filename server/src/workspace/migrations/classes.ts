import { counted } from '../../../../shared/src/counted';
import type { Unread } from '../../migrations/operation';
import type { Place } from '../../text/span';
import type { CheckClass } from '../findings/check-class';
import { MAX_CONFIGS, MAX_FOLDERS, type Found } from './search';

/** Whether one kind of file was checked, and if not, where reading stopped. */
export function classOf(
  name: string,
  files: readonly { readonly file: string; readonly unread: readonly Unread[] }[],
  none: string,
  cite: (place: Place) => string,
): CheckClass {
  if (files.length === 0) return { name, status: 'not_applicable', reason: none };
  const total = counted(files.length, 'file');
  const faults = files.flatMap(({ file, unread: [first] }) => (first ? [{ file, ...first }] : []));
  if (faults.length === 0) return { name, status: 'checked', reason: total };
  // The newest migrations are the likeliest to matter.
  const shown = faults
    .slice(-MOST_SHOWN)
    .map(({ file, span, reason }) => `${cite({ file, ...span })}: ${reason}`);
  const more = faults.length > MOST_SHOWN ? `; and ${faults.length - MOST_SHOWN} more` : '';
  const reason = `${faults.length} of ${total} could not be read in full (${shown.join('; ')}${more})`;
  return {
    name,
    status: 'not_run',
    reason: faults.length < files.length ? `${reason}; the rest were checked` : reason,
  };
}

/** Keeps a reason to a few lines. */
const MOST_SHOWN = 3;

export function limitsOf(
  { truncated }: Found,
  unseen: boolean,
  doubts: readonly string[],
): CheckClass[] {
  const reasons = [
    ...(truncated ? [`only the first ${MAX_FOLDERS} folders were searched`] : []),
    ...(unseen
      ? [`only the first ${MAX_CONFIGS} JSON, YAML and properties files were searched`]
      : []),
  ];
  const notRun = (name: string, all: readonly string[]): CheckClass[] =>
    all.length > 0 ? [{ name, status: 'not_run', reason: all.join('; ') }] : [];
  return [
    ...notRun('Search for migrations', reasons),
    ...notRun('Sources of migrated tables', doubts),
  ];
}
