import { counted, percent, withThousands } from '../../../../shared/src/counted';
import {
  agreementText,
  isDismissed,
  purposeOf,
  type Agreement,
  type Card,
  type FamilyProgress,
  type QueueFilter,
  type QueueItem,
  type ReviewProgress,
} from '../../../../shared/src/review';
import { placeText } from './review-card';
import { prose, table } from '../table';
import { colour, printable } from '../terminal';

const ADVISORY = 'No finding rests on these families, so a verdict only measures agreement';

export function listText(cards: readonly Card[]): string[] {
  const firstAdvisory = cards.findIndex(({ item }) => item.advisory);
  const lines = cards.flatMap(({ item, title, excerpt, verdict }, index) => {
    const answer = `${item.family ?? ''}: ${item.answer ?? ''} ${percent(item.probability ?? 0)}`;
    const facts = [item.severity, item.rule, item.answer === undefined ? item.family : answer]
      .filter(Boolean)
      .join(' ');
    const said = isDismissed(item) ? 'dismissed' : verdict && `${verdict.by}: ${verdict.verdict}`;
    return [
      ...(index === firstAdvisory ? [colour.bold(`${ADVISORY}:`), ''] : []),
      `${item.id}  ${colour.cyan(placeText(excerpt))}  ${colour.dim(facts)}`,
      ...prose(title, '  '),
      ...(said ? prose(`[${said}] ${verdict?.note ?? ''}`, '  ') : []),
      '',
    ];
  });
  const hint = cards.some(({ item }) => isDismissed(item))
    ? 'To bring one back: grainline review --item <id> --restore'
    : 'To see one card: grainline review --item <id>';
  return [...lines, `${counted(cards.length, 'item')}. ${hint}`];
}

export function emptyText({ family, rule, model, show = 'open' }: QueueFilter): string {
  const what = show === 'all' ? 'items' : `${show} items`;
  return `No ${what}${(family ?? rule ?? model) === undefined ? '' : ' match the filters'}.`;
}

export function tallyLine({ items, open, dismissed }: ReviewProgress): string {
  const hidden = dismissed > 0 ? `; ${dismissed} dismissed (--show dismissed)` : '';
  return `${withThousands(open)} of ${counted(items, 'item')} open${hidden}.`;
}

export function statusText(progress: ReviewProgress): string[] {
  const used = progress.families.filter((it) => it.items > 0 || it.agreement.length > 0);
  const rules = progress.rules.map(({ rule, open, human, agent }) => [
    printable(rule),
    `${open} open`,
    opinionsText({ people: human, agents: agent }),
  ]);
  const families = (purpose: ReturnType<typeof purposeOf>) =>
    used.filter((it) => purposeOf(it) === purpose).flatMap(familyRows);
  const section = (title: string, rows: string[][]) =>
    rows.length === 0 ? [] : [colour.bold(title), ...table(rows), ''];
  const lines = [
    ...section('Families that findings rest on', families('findings')),
    ...section('Exact rules', rules),
    ...section('Failing rows', families('triage')),
    ...section(ADVISORY, families('agreement')),
  ];
  const measured = lines.some((line) => line.includes('%'));
  return [
    ...lines,
    tallyLine(progress),
    ...(measured ? prose('Agreement leaves out "unclear". In brackets is its 95% interval.') : []),
    ...(used.length === 0 && progress.families.length > 0
      ? ['There are no judgments. grainline judge makes them.']
      : []),
  ];
}

/** Where the family or the exact rule of an item stands. */
export function standingText(
  item: QueueItem,
  { families, rules }: ReviewProgress,
  answeredBy = '',
) {
  const family = families.find((it) => it.family === item.family);
  const human = family
    ? family.agreement.find((it) => it.answeredBy === answeredBy)?.human
    : rules.find((it) => it.rule === item.rule)?.human;
  const agreement = human && agreementText(human);
  const parts = [family && useText(family), agreement && `agreement ${agreement}`].filter(Boolean);
  return `${item.family ?? item.rule ?? ''}: ${parts.join(' · ') || 'no agreement measured yet'}`;
}

function familyRows(family: FamilyProgress): string[][] {
  const notes = [
    ...(family.rules.length > 0 ? [`${gateText(family)} for ${family.rules.join(', ')}`] : []),
    ...(family.rules.length === 0 && purposeOf(family) !== 'agreement' ? [useText(family)] : []),
    ...family.agreement.map(({ answeredBy, human, label, agent }) => {
      const opinions = opinionsText({ people: human, labels: label, agents: agent });
      return `${printable(answeredBy)}: ${opinions}`;
    }),
  ];
  const [first = 'no verdicts', ...rest] = notes;
  return [[family.family, `${family.open} open`, first], ...rest.map((note) => ['', '', note])];
}

function useText(family: FamilyProgress): string {
  const { rules, leadsTo = [], triage, items, open } = family;
  if (triage) return `${items - open} of ${counted(items, 'row')} ruled on`;
  if (rules.length > 0) return gateText(family);
  return leadsTo.length > 0 ? `feeds ${leadsTo.join(', ')}` : 'no finding rests on it';
}

function gateText({ verdicts, needed, earned }: FamilyProgress): string {
  return earned
    ? `gate earned (${counted(verdicts, 'verdict')})`
    : `${verdicts}/${needed} toward the gate`;
}

function opinionsText(byAuthor: Readonly<Record<string, Agreement>>): string {
  const parts = Object.entries(byAuthor).flatMap(([author, agreement]) => {
    const rate = agreementText(agreement);
    const said = [rate && `agree ${rate}`, agreement.unclear > 0 && `${agreement.unclear} unclear`];
    return said.some(Boolean) ? `${author} ${said.filter(Boolean).join(', ')}` : [];
  });
  return parts.join('; ') || 'no verdicts';
}
