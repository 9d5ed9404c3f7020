import { listed } from '../facts/evidence';
import type { Contract, ContractKey } from './contract';

export type ChangeKind =
  | 'grain_changed'
  | 'column_removed'
  | 'column_added'
  | 'nullability_changed'
  | 'provenance_changed'
  | 'type_changed'
  | 'role_changed'
  | 'filter_changed'
  | 'values_changed'
  | 'model_added'
  | 'model_removed';

export type Level = 'major' | 'minor' | 'none';

export interface Change {
  readonly kind: ChangeKind;
  readonly level: Level;
  readonly column?: string | undefined;
  /** Plain text in which names stand between backticks. */
  readonly message: string;
  /** A few words each, to show side by side. Absent on a side that lacks the subject. */
  readonly before?: string | undefined;
  readonly after?: string | undefined;
}

export function changesBetween(before: Contract, after: Contract): Change[] {
  const lost = before.keys.filter((key) => !after.keys.some((other) => keeps(other, key)));
  const gained = after.keys.filter((key) => !before.keys.some((other) => keeps(other, key)));
  const [was] = lost;
  const [now] = gained.length > 0 ? gained : after.keys;
  if (was && (gained.length > 0 || !after.obscured)) {
    const message = `The grain moved: it was ${grainText(was)}, and ${now ? `is now ${grainText(now)}` : 'now no key is known'}.`;
    return [{ kind: 'grain_changed', level: 'major', message }];
  }
  if (now && before.keys.length === 0 && !before.obscured) {
    return [
      {
        kind: 'grain_changed',
        level: 'none',
        message: `The grain is now known: ${grainText(now)}.`,
      },
    ];
  }
  return [];
}

/** "one row per `order_id`". */
export function grainText({
  columns,
  ignoresNulls,
}: Pick<ContractKey, 'columns' | 'ignoresNulls'>): string {
  if (columns.length === 0) return 'at most one row';
  return `one row per ${listed(columns)}${ignoresNulls ? ' (NULLs aside)' : ''}`;
}

function keeps(key: ContractKey, old: ContractKey): boolean {
  const spelling = ({ columns }: ContractKey) =>
    columns
      .map((name) => name.toLowerCase())
      .sort()
      .join('\n');
  return spelling(key) === spelling(old) && (!key.ignoresNulls || old.ignoresNulls);
}
