import { counted } from '../../../../shared/src/counted';
import type { NodeId } from '../../project/node';
import { rowBars, rowsText, runMarks, timeText } from '../../warehouse/history/trend';
import type { Analysis } from '../../workspace/analysis';
import { latestResultsOf } from '../../workspace/observed/latest-results';
import { code, series, strong, type Card, type Line } from './markup';

const MAX_FAILURES = 2;

/** The latest run of a node's assertions and the trend, as `grainline history` last read them. */
export function resultLines(analysis: Analysis, id: NodeId): Card {
  const results = latestResultsOf(analysis).get(id);
  const latest = results?.runs.at(-1);
  if (!results || !latest) return [];
  const { checks, failing, runs, elsewhere } = results;
  const failures = failing.map(({ name, rows }) => [code(name), ` (${counted(rows, 'row')})`]);
  const verdict: Line =
    failing.length > 0
      ? [strong(`${failing.length} of ${counted(checks, 'check')} failed`)]
      : [checks > 0 ? `${counted(checks, 'check')} passed` : 'Counted'];
  const marks = checks > 0 ? ` · results ${runMarks(runs)}` : '';
  return [
    [
      ...verdict,
      ...(elsewhere === undefined ? [] : [' in ', code(elsewhere)]),
      ` on ${timeText(latest.at)}`,
      ...(failing.length > 0 ? [': ', ...series(failures, MAX_FAILURES)] : []),
      '.',
    ],
    [
      rowsText(runs),
      runs.length > 1 ? ` · last ${runs.length} runs ${rowBars(runs)}${marks}` : '.',
    ],
  ];
}
