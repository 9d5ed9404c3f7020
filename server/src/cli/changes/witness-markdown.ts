import type { WitnessOutcome } from '../../../../shared/src/witness';
import {
  absenceText,
  cellText,
  placeholderOf,
  viewsOf,
  type TableView,
} from '../../../../shared/src/witness-view';
import { code, prose } from '../markdown';

/** One witness should not take the room of many findings. */
const MAX_BYTES = 4000;
const SIGNS = { fault: '▶', missing: '+' };

/** What goes under a finding's or a change's item in a list. It is empty, or starts a new line. */
export function witnessMarkdown(outcome: WitnessOutcome | undefined): string {
  if (!outcome || outcome.kind === 'uncovered') return '';
  if (outcome.kind !== 'found') return `\n  - ${prose(absenceText(outcome))}`;
  const { explanation, note } = outcome.witness;
  const said = `\n  - Witness: ${prose([explanation, note ?? ''].join(' ').trim())}`;
  const tables = [
    '<details><summary>The rows (▶ at fault, + missing from the result)</summary>',
    ...viewsOf(outcome.witness).flatMap(tableLines),
    '',
    '</details>',
    '',
  ];
  const folded = tables.map((line) => `\n${line && `    ${line}`}`).join('');
  return Buffer.byteLength(folded) > MAX_BYTES ? said : said + folded;
}

function tableLines(view: TableView): string[] {
  const { title, columns, rows, rest } = view;
  const placeholder = placeholderOf(view);
  if (placeholder !== undefined) return ['', `${code(title)}: ${placeholder}`];
  // A bar ends a cell even inside code, unless an odd number of backslashes comes before it.
  const cell = (text: string) => code(text).replace(/(\\*)\|/g, '$1$1\\|');
  const line = (cells: readonly string[]) => `| ${cells.join(' | ')} |`;
  return [
    '',
    code(title) + (rest === undefined ? '' : ` (${rest})`),
    '',
    line(['', ...columns.map(cell)]),
    line(['-', ...columns.map(() => '-')]),
    ...rows.map(({ cells, mark }) =>
      line([mark ? SIGNS[mark] : '', ...cells.map(cellText).map(cell)]),
    ),
  ];
}
