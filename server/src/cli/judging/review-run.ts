import { counted } from '../../../../shared/src/counted';
import { SCHEMA_VERSION } from '../../../../shared/src/report';
import { passes, type Card, type QueueFilter, type Verdict } from '../../../../shared/src/review';
import { RULE_TEXTS } from '../../rules/catalogue';
import { Findings } from '../../workspace/findings/findings';
import { FAMILIES } from '../../workspace/judged/families';
import { ReviewQueue } from '../../workspace/review/queue';
import { UnfitRuling } from '../../workspace/review/triage';
import { Refusal } from '../exit';
import { faultText, openFromFlags, type Opened, type ProjectFlags } from '../open';
import { checkProject } from '../check/report';
import { cardText } from './review-card';
import { showSession } from './review-screen';
import { ReviewSession } from './review-session';
import { emptyText, listText, statusText, tallyLine } from './review-text';
import { print, printable, printJson, warn } from '../terminal';

export interface ReviewFlags extends ProjectFlags, QueueFilter {
  readonly list?: boolean;
  readonly status?: boolean;
  readonly item?: string;
  readonly agent?: Verdict;
  readonly explanation?: string;
  readonly note?: string;
  readonly restore?: boolean;
  readonly fromLabels?: boolean;
}

export async function runReview(dir: string | undefined, flags: ReviewFlags): Promise<void> {
  if (flags.item === undefined && (flags.agent || flags.restore))
    throw new Refusal(`--${flags.agent ? 'agent' : 'restore'} needs --item <id>; --list has ids.`);
  if (flags.note !== undefined && !flags.agent)
    throw new Refusal('--note goes with --agent. On a card, press n to write one.');
  if (flags.explanation !== undefined && flags.agent !== 'agree')
    throw new Refusal('--explanation goes with --agent agree. On a card, press its number.');
  if (flags.restore && !atTerminal())
    throw new Refusal("--restore withdraws a person's verdict, so it needs a terminal.");

  const opened = openFromFlags(dir, flags);
  const filter = filterOf(flags, opened);
  const { queue, warnings } = load(opened, flags);
  for (const warning of warnings) warn(warning);
  try {
    if (flags.item !== undefined) runItem(queue, flags.item, flags);
    else if (flags.fromLabels) runLabels(queue, filter, flags);
    else if (flags.status) runStatus(queue, filter, flags);
    else if (flags.list || flags.format === 'json') runList(queue, filter, flags);
    else if (atTerminal())
      await runCards(queue, filter, () => load(openFromFlags(dir, flags), flags).queue);
    else {
      warn(
        'cards need a terminal, so this is the list. A program can rule with --item and --agent.',
      );
      runList(queue, filter, flags);
    }
  } catch (error) {
    if (error instanceof UnfitRuling) throw new Refusal(`--explanation: ${error.message}`);
    throw error;
  }
}

/** Only what is typed at a terminal is recorded as a person's. */
function atTerminal(): boolean {
  return process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb';
}

function load(opened: Opened, { select }: ReviewFlags) {
  const { analysis, nodes } = opened;
  const { findings, suppressed, coverage } = checkProject(opened);
  const source = new Findings(analysis);
  const scope = select === undefined ? undefined : nodes;
  const unread = `${counted(coverage.unread, 'model')} could not be read; grainline check says why.`;
  return {
    queue: new ReviewQueue(source, [...findings, ...suppressed], scope),
    warnings: [
      ...source.storedFaults().map((it) => faultText(analysis, it)),
      ...(coverage.unread ? [unread] : []),
    ],
  };
}

/** A misspelt name must not look like a finished queue. */
function filterOf({ family, rule, model, show }: ReviewFlags, { analysis }: Opened): QueueFilter {
  const families = FAMILIES.map(({ name }) => name);
  if (family !== undefined && !families.includes(family))
    throw new Refusal(`--family: "${family}" is not one of ${families.join(', ')}.`);
  if (rule !== undefined && !RULE_TEXTS.some(({ name }) => name === rule))
    throw new Refusal(`--rule: there is no rule "${rule}". grainline explain lists them.`);
  if (model !== undefined && !analysis.project.nodes().some(({ label }) => label === model)) {
    const labels = analysis.project.nodesNamed(model).map(({ label }) => label);
    const hint = labels.length > 0 ? ` Name one of ${labels.join(', ')}.` : '';
    throw new Refusal(`--model: there is no model "${model}".${hint}`);
  }
  return { family, rule, model, show };
}

function cardsIn(queue: ReviewQueue, filter: QueueFilter): Card[] {
  return queue.items().flatMap((item) => (passes(item, filter) ? (queue.card(item.id) ?? []) : []));
}

function runList(queue: ReviewQueue, filter: QueueFilter, { format }: ReviewFlags): void {
  const cards = cardsIn(queue, filter);
  if (format !== 'json') {
    print(cards.length === 0 ? [emptyText(filter)] : listText(cards));
    return;
  }
  const items = cards.map(({ item, title, excerpt, verdict }) => ({
    ...item,
    title,
    ...placeOf(excerpt),
    verdict,
  }));
  printJson({ schemaVersion: SCHEMA_VERSION, items });
}

function runStatus(queue: ReviewQueue, { family, rule }: QueueFilter, flags: ReviewFlags): void {
  const { families, rules, ...counts } = queue.progress();
  const progress = {
    ...counts,
    families: families
      .filter((it) => (family ?? it.family) === it.family)
      .filter((it) => rule === undefined || it.rules.includes(rule)),
    rules: rules.filter((it) => family === undefined && (rule ?? it.rule) === it.rule),
  };
  if (flags.format === 'json') printJson({ schemaVersion: SCHEMA_VERSION, ...progress });
  else print(statusText(progress));
}

function runItem(queue: ReviewQueue, id: string, flags: ReviewFlags): void {
  const present = (): Card => {
    const card = queue.card(id);
    if (card) return card;
    throw new Refusal(`--item: nothing has the id "${id}". --list --show all gives the ids.`);
  };
  const before = present();
  const verdict =
    flags.explanation === undefined ? flags.agent : (`explained:${flags.explanation}` as const);
  if (verdict) queue.record({ id, verdict, note: flags.note }, 'agent');
  if (flags.restore && !queue.restore(id)) throw new Refusal(`--restore: ${id} is not dismissed.`);
  const card = present();
  if (flags.format === 'json') {
    const located = (excerpt: Card['excerpt']) => ({ ...placeOf(excerpt), lines: excerpt.lines });
    const related = card.related.map((each) => ({ ...each, excerpt: located(each.excerpt) }));
    printJson({ schemaVersion: SCHEMA_VERSION, ...card, excerpt: located(card.excerpt), related });
  } else if (flags.restore) {
    print([printable(`Restored ${card.item.rule ?? id} in ${card.item.model}.`)]);
  } else if (flags.agent) {
    const weight = before.item.ruling
      ? "A person's verdict stays in force."
      : 'It dismisses nothing and counts toward no gate.';
    print([`Recorded ${flags.explanation ?? flags.agent} as an agent's verdict. ${weight}`]);
  } else print(cardText(card));
}

function runLabels(queue: ReviewQueue, filter: QueueFilter, { format }: ReviewFlags): void {
  const items = queue.items().filter((item) => passes(item, { ...filter, show: 'all' }));
  const result = queue.recordLabels(items.map(({ id }) => id));
  const total = result.agree + result.disagree;
  if (format === 'json') printJson({ schemaVersion: SCHEMA_VERSION, ...result });
  else if (!items.some(({ kind }) => kind === 'judged'))
    print(['There are no judgments to label. grainline judge makes them.']);
  else if (total === 0) print(["The project's tests and joins bear on none of the judgments."]);
  else {
    print([
      `${counted(total, 'label')}, ${result.added} of them new: ${result.agree} for the judged answer and ${result.disagree} against.`,
      'Labels measure agreement, and count toward no gate: grainline review --status',
    ]);
  }
}

async function runCards(queue: ReviewQueue, filter: QueueFilter, reload: () => ReviewQueue) {
  if (!queue.items().some((item) => passes(item, filter))) {
    print([emptyText(filter)]);
    return;
  }
  const session = new ReviewSession(queue, filter, reload);
  await showSession(session);
  const given = session.given > 0 ? `${counted(session.given, 'verdict')} recorded. ` : '';
  print([
    given + tallyLine(session.progress()),
    ...(session.hasWritten ? ['Commit .grainline/ to share your verdicts.'] : []),
  ]);
}

/** As in every report: a relative path, and lines and columns from 1. */
function placeOf({ path, range: { start, end } }: Card['excerpt']) {
  const at = ({ line, character }: typeof start) => ({ line: line + 1, column: character + 1 });
  return { path, range: { start: at(start), end: at(end) } };
}
