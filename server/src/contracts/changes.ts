import { listed } from '../facts/evidence';
import type { Contract, ContractKey } from './contract';

export interface Change {
  readonly kind: 'grain_changed';
  readonly level: 'major' | 'minor' | 'none';
  readonly message: string;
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
