import { counted } from '../../../../shared/src/counted';
import type { LatestResults } from '../../store/latest-results';

type Runs = Readonly<LatestResults['runs']>;

/** "1,250 rows (+50)": the latest count, and its change since the run before. */
export function rowsText(runs: Runs): string {
  const [latest, before] = [runs.at(-1), runs.at(-2)];
  if (!latest) return '';
  const rows = counted(latest.rows, 'row');
  if (!before) return rows;
  const change = (latest.rows - before.rows).toLocaleString('en-US', { signDisplay: 'always' });
  return `${rows} (${latest.rows === before.rows ? 'unchanged' : change})`;
}

const BARS = '▁▂▃▄▅▆▇█';

/** A bar for each run's row count. They start from zero, so a small change looks small. */
export function rowBars(runs: Runs): string {
  const most = Math.max(1, ...runs.map(({ rows }) => rows));
  return runs
    .map(({ rows }) => BARS.charAt(Math.round((rows / most) * (BARS.length - 1))))
    .join('');
}

/** A mark for each run's result. */
export function runMarks(runs: Runs): string {
  return runs.map(({ failed }) => (failed > 0 ? '✗' : '✓')).join('');
}

/** "2027-01-14 09:30 UTC". */
export function timeText(at: string): string {
  return `${at.slice(0, 16).replace('T', ' ')} UTC`;
}
