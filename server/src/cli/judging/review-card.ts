import { percent } from '../../../../shared/src/counted';
import {
  cellText,
  explanationIn,
  isDismissed,
  isVerdict,
  rowOrigin,
  type Card,
  type Excerpt,
} from '../../../../shared/src/review';
import { oneLine, prose, table } from '../table';
import { colour, highlighted, printable } from '../terminal';

/** The likeliest options fit one line at the top of the card. All of them follow below. */
const MAX_SUMMED_UP = 3;
/** More lines of one field of the state, or of one other place, would bury the rest of the card. */
const MAX_STATE_LINES = 12;
const MAX_RELATED_LINES = 2;
/** What stands around a line's number: `> ` and ` | `. */
const GUTTER_WIDTH = 5;

const AUTHORS = { human: 'A person', agent: 'An agent', label: 'A test or join of the project' };
const SAID = { agree: 'agreed', disagree: 'disagreed', unclear: 'found it unclear' };

/** What is needed for a verdict comes first, so that a small terminal shows it unscrolled. */
export function cardText(card: Card): string[] {
  const { item, title, excerpt, related, judgment, reach } = card;
  const kind = item.rule ? `${item.severity ?? ''} ${item.rule}` : (item.family ?? '');
  const sections = [
    [
      ...table([[`${colour.cyan(placeText(excerpt))} ${colour.dim(kind)}`]], ''),
      ...prose(title),
      ...(judgment ? answerText(judgment, title) : []),
      ...prose(reach.text),
      ...verdictText(card),
    ],
    card.row ? rowText(card.row) : [],
    card.row ? explanationsText(card.row, judgment) : [],
    excerptText(excerpt),
    related.flatMap((each) => [
      ...table(
        [[`${colour.dim(placeText(each.excerpt))} ${highlighted(oneLine(each.message))}`]],
        '',
      ),
      ...excerptText(each.excerpt, true).slice(0, MAX_RELATED_LINES),
    ]),
    judgment && !card.row ? optionsText(judgment) : [],
    judgment && !card.row ? stateText(judgment) : [],
  ];
  return sections.flatMap((lines) => (lines.length > 0 ? ['', ...lines] : [])).slice(1);
}

export function placeText({ path, range: { start } }: Excerpt): string {
  return printable(`${path}:${start.line + 1}:${start.character + 1}`);
}

/** The `>` shows the place where there is no colour. */
function excerptText({ lines }: Excerpt, quiet = false): string[] {
  const width = Math.max(3, String(lines.at(-1)?.number).length);
  const mark = (text: string) =>
    quiet ? colour.underline(text) : colour.yellow(colour.bold(text));
  return lines.flatMap(({ number, before, marked, after }, index) => {
    const skips = number > (lines[index - 1]?.number ?? number) + 1;
    const gutter = `${marked && !quiet ? mark('>') : ' '} ${colour.dim(`${String(number).padStart(width)} |`)}`;
    // Wrapped, the lines around the place would push the evidence off the screen.
    const text =
      printable(marked ? before : fitted(before, width + GUTTER_WIDTH)) +
      (marked && mark(printable(marked))) +
      printable(after);
    return [...(skips ? [colour.dim(`  ${'…'.padStart(width)} |`)] : []), `${gutter} ${text}`];
  });
}

function fitted(line: string, margin: number): string {
  const room = ((process.stdout.isTTY && process.stdout.columns) || Infinity) - margin;
  return line.length <= room ? line : `${line.slice(0, room - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

type Judged = NonNullable<Card['judgment']>;

type Failing = NonNullable<Card['row']>;

function rowText(row: Failing): string[] {
  const cells = row.cells.map(({ name, value, tested }) => [
    `${tested ? '>' : ' '} ${printable(name)}`,
    value === null ? colour.dim('NULL') : printable(cellText(value)),
  ]);
  return [...prose(rowOrigin(row)), ...table(cells, '')];
}

function explanationsText({ explanations }: Failing, judgment: Judged | undefined): string[] {
  const rows = explanations.map(({ name, criterion }, index) => {
    const judged = judgment?.options.find((option) => option.name === name);
    const share = judged ? [percent(judged.probability).padStart(4)] : [];
    return [`${colour.bold(String(index + 1))} ${name}`, ...share, highlighted(oneLine(criterion))];
  });
  return table(rows, '');
}

function answerText({ question, options, label }: Judged, title: string): string[] {
  const shares = ranked(options)
    .slice(0, MAX_SUMMED_UP)
    .map(
      ({ name, probability }, index) => `${index ? name : `\`${name}\``} ${percent(probability)}`,
    );
  const asserted = label === undefined ? '' : `. The project's tests or joins say \`${label}\`.`;
  return [
    ...(question === title ? [] : prose(question)),
    ...prose(`→ ${shares.join(', ')}${asserted}`),
  ];
}

function optionsText({ options, answeredBy }: Judged): string[] {
  const rows = ranked(options).map(({ name, probability, criterion }) => [
    `${percent(probability).padStart(4)} ${name}`,
    highlighted(criterion),
  ]);
  return [colour.dim(`The options, as ${printable(answeredBy)} weighed them:`), ...table(rows, '')];
}

function ranked(options: Judged['options']): Judged['options'] {
  return options.toSorted((a, b) => b.probability - a.probability);
}

function stateText({ state }: Judged): string[] {
  const rows = state.flatMap(({ name, text }) => {
    const lines = text.split(/\r\n?|\n/).map(printable);
    const more = lines.length - MAX_STATE_LINES;
    return [...lines.slice(0, MAX_STATE_LINES), ...(more > 0 ? [`and ${more} more`] : [])].map(
      (line, index) => [index === 0 ? printable(name) : '', line],
    );
  });
  return [colour.dim('The judging model was shown:'), ...table(rows)];
}

function verdictText({ item, verdict }: Card): string[] {
  if (!verdict) return [];
  const { verdict: ruling } = verdict;
  const ruled = isVerdict(ruling) ? SAID[ruling] : `picked ${explanationIn(ruling) ?? ''}`;
  const said = isDismissed(item) ? 'dismissed this finding' : ruled;
  const note = verdict.note ? `: ${oneLine(verdict.note)}` : '.';
  const text = `${AUTHORS[verdict.by]} ${said} on ${verdict.at.slice(0, 10)}${note}`;
  return table([[printable(text)]], '').map((line) => colour.magenta(line));
}
