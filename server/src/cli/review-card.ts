import { isDismissed, type Card, type Excerpt } from '../../../shared/src/review';
import { table } from './table';
import { colour, highlighted, printable } from './terminal';

const BAR_WIDTH = 10;
/** More lines of one field of the state, or of one other place, would bury the rest of the card. */
const MAX_STATE_LINES = 12;
const MAX_RELATED_LINES = 2;

const AUTHORS = { human: 'A person', agent: 'An agent', label: 'A test or join of the project' };
const SAID = { agree: 'agreed', disagree: 'disagreed', unclear: 'found it unclear' };

/** What is needed for a verdict comes first, so that a small terminal shows it unscrolled. */
export function cardText(card: Card): string[] {
  const { item, title, excerpt, related, judgment, reach } = card;
  const kind = [item.severity, item.rule, item.family].filter(Boolean).join(' · ');
  const sections = [
    [
      `${colour.cyan(placeText(excerpt))}  ${colour.dim(kind)}`,
      ...prose(title),
      ...verdictText(card),
    ],
    excerptText(excerpt),
    judgment ? answerText(judgment, title) : [],
    related.flatMap((each) => [
      ...table(
        [[`${colour.dim(placeText(each.excerpt))} ${highlighted(oneLine(each.message))}`]],
        '',
      ),
      ...excerptText(each.excerpt, true).slice(0, MAX_RELATED_LINES),
    ]),
    prose(reach.text),
    judgment ? stateText(judgment) : [],
  ];
  return sections.flatMap((lines) => (lines.length > 0 ? ['', ...lines] : [])).slice(1);
}

export function placeText({ path, range: { start } }: Excerpt): string {
  return printable(`${path}:${start.line + 1}:${start.character + 1}`);
}

export function prose(text: string, indent = ''): string[] {
  return table([[highlighted(oneLine(text))]], indent);
}

export function percent(probability: number): string {
  return `${Math.round(probability * 100)}%`;
}

function oneLine(text: string): string {
  return text.replaceAll(/\s*[\r\n]\s*/g, ' ');
}

/** The `>` shows the place where there is no colour. */
function excerptText({ lines }: Excerpt, quiet = false): string[] {
  const width = Math.max(3, String(lines.at(-1)?.number).length);
  const mark = (text: string) =>
    quiet ? colour.underline(text) : colour.yellow(colour.bold(text));
  return lines.flatMap(({ number, before, marked, after }, index) => {
    const skips = number > (lines[index - 1]?.number ?? number) + 1;
    const gutter = `${marked && !quiet ? mark('>') : ' '} ${colour.dim(`${String(number).padStart(width)} |`)}`;
    const text = printable(before) + (marked && mark(printable(marked))) + printable(after);
    return [...(skips ? [colour.dim(`  ${'…'.padStart(width)} |`)] : []), `${gutter} ${text}`];
  });
}

type Judged = NonNullable<Card['judgment']>;

function answerText({ question, options, answeredBy, label }: Judged, title: string): string[] {
  const ranked = options.toSorted((a, b) => b.probability - a.probability);
  const rows = ranked.map(({ name, probability, criterion }, index) => {
    const filled = Math.round(probability * BAR_WIDTH);
    const bar = '█'.repeat(filled) + colour.dim('·'.repeat(BAR_WIDTH - filled));
    const shown = `${percent(probability).padStart(4)} ${bar} ${index === 0 ? colour.bold(name) : name}`;
    return [shown, highlighted(criterion)];
  });
  return [
    ...(question === title ? [] : prose(question)),
    colour.dim(`${printable(answeredBy)} answered:`),
    ...table(rows, ''),
    ...(label === undefined ? [] : prose(`The project's own tests or joins say \`${label}\`.`)),
  ];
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
  const said = isDismissed(item) ? 'dismissed this finding' : SAID[verdict.verdict];
  const note = verdict.note ? `: ${oneLine(verdict.note)}` : '.';
  const text = `${AUTHORS[verdict.by]} ${said} on ${verdict.at.slice(0, 10)}${note}`;
  return table([[printable(text)]], '').map((line) => colour.magenta(line));
}
