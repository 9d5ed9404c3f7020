import type { WitnessOutcome } from '../../../../shared/src/witness';
import {
  absenceText,
  cellText,
  placeholderOf,
  viewsOf,
  type Mark,
  type TableView,
} from '../../../../shared/src/witness-view';
import { widthOf } from '../../text/width';

/** How a front end sets each part. All of them get text that is already on one line. */
export interface TextStyle {
  readonly prose: (text: string) => string;
  readonly heading: (text: string) => string;
  readonly marks: Readonly<Record<Mark, (text: string) => string>>;
}

const SIGNS = { fault: '>', missing: '+' };
const same = (text: string) => text;
const PLAIN: TextStyle = { prose: same, heading: same, marks: { fault: same, missing: same } };

/** A witness as aligned tables, with a sign before each marked row; or why there is none. */
export function witnessLines(outcome: WitnessOutcome | undefined, style = PLAIN): string[] {
  if (!outcome || outcome.kind === 'uncovered') return [];
  if (outcome.kind !== 'found') return [style.prose(oneLine(absenceText(outcome)))];
  const { explanation, note } = outcome.witness;
  return [
    style.prose(oneLine(`Witness: ${explanation}`)),
    ...(note === undefined ? [] : [style.prose(oneLine(note))]),
    ...viewsOf(outcome.witness).flatMap((view) => ['', ...tableLines(view, style)]),
  ];
}

function tableLines(view: TableView, style: TextStyle): string[] {
  const { title, columns, rows, rest } = view;
  const placeholder = placeholderOf(view);
  const heading = style.heading(oneLine(`  ${title}`));
  if (placeholder !== undefined) return [`${heading}: ${placeholder}`];
  const texts = [columns, ...rows.map(({ cells }) => cells.map(cellText))].map((cells) =>
    cells.map(oneLine),
  );
  const widths = columns.map((_, index) =>
    Math.max(...texts.map((cells) => widthOf(cells[index] ?? ''))),
  );
  const isNumeric = (index: number) => rows.some(({ cells }) => typeof cells[index] === 'number');
  const [names = '', ...lines] = texts.map((cells) => {
    const padded = cells.map((text, index) => {
      const gap = ' '.repeat((widths[index] ?? 0) - widthOf(text));
      return isNumeric(index) ? gap + text : text + gap;
    });
    return `| ${padded.join(' | ')} |`;
  });
  return [
    rest === undefined ? heading : `${heading} (${rest})`,
    `  ${names}`,
    `  |${widths.map((width) => '-'.repeat(width + 2)).join('|')}|`,
    ...lines.map((line, index) => {
      const mark = rows[index]?.mark;
      return mark ? style.marks[mark](`${SIGNS[mark]} ${line}`) : `  ${line}`;
    }),
  ];
}

/** Names and values come from the project, and may hold what would break a line or a terminal. */
function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\p{Zl}\p{Zp}\u202A-\u202E\u2066-\u2069]/gu, '\uFFFD');
}
