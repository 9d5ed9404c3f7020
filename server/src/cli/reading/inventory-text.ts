import { counted } from '../../../../shared/src/counted';
import type {
  InventoryColumn,
  InventoryJudgedFact,
  InventoryModel,
  Reach,
} from '../../../../shared/src/report';
import { grainText } from '../../contracts/changes';
import { quoted } from '../../facts/evidence';
import { judgedMark } from '../../workspace/judged/facts';
import {
  differingSqlKeys,
  dotted,
  paintProvenance,
  reachText,
  shownProvenance,
  stepsText,
  usesOf,
} from './fact-text';
import { table } from '../table';
import { colour, highlighted, printable, shortList } from '../terminal';

/** Longer lists are cut short; the JSON has them whole. */
const MAX_KEYS = 3;
const MAX_SOURCES = 4;
const MAX_EDGE_COLUMNS = 12;
const MAX_DESCRIPTION = 200;

export function inventoryText(models: readonly InventoryModel[]): string[] {
  const count = (test: (model: InventoryModel) => boolean) => models.filter(test).length;
  const [partial, unread] = [
    count(({ status }) => status === 'partial'),
    count(({ status }) => status === 'unread'),
  ];
  const tally = [
    counted(models.length, 'model'),
    `${count(({ keys }) => keys.length > 0)} with a known grain`,
    ...(partial > 0 ? [`${partial} read in part`] : []),
    ...(unread > 0 ? [`${unread} unread`] : []),
  ];
  return [...models.flatMap(modelText), `${tally.join(', ')}.`];
}

function modelText(model: InventoryModel): string[] {
  const { label, path, description } = model;
  const about = description?.replace(/\s+/g, ' ') ?? '';
  const cut = about.length > MAX_DESCRIPTION ? `${about.slice(0, MAX_DESCRIPTION)}…` : about;
  const sections = [table(factRows(model)), columnsText(model), table(edgeRows(model))];
  return [
    `${colour.bold(colour.cyan(printable(label)))}  ${colour.dim(printable(path))}`,
    ...(cut ? table([[printable(cut)]]) : []),
    ...sections.flatMap((lines) => (lines.length > 0 ? [...lines, ''] : [])),
  ];
}

function factRows(model: InventoryModel): string[][] {
  const { status, reason, keys, reach } = model;
  const grain = keys
    .slice(0, MAX_KEYS)
    .flatMap((key) => [
      highlighted(grainText(key)),
      colour.dim(printable([key.origin, stepsText(key.steps)].filter(Boolean).join(': '))),
    ]);
  if (keys.length > MAX_KEYS) grain.push(`and ${counted(keys.length - MAX_KEYS, 'other key')}`);
  const own = differingSqlKeys(model)
    ?.slice(0, MAX_KEYS)
    .map((key) => highlighted(grainText(key)));
  const rows = (heading: string, lines: readonly string[]) =>
    lines.map((line, index) => [index === 0 ? colour.dim(heading) : '', line]);
  const judged = (kind: InventoryJudgedFact['kind'], lead: (about: string) => string) =>
    judgedOf(model, kind).map(
      (fact) => `${highlighted(lead(quoted(fact.about.join())))}: ${judgedText(fact)}`,
    );
  for (const { about, probability } of judgedOf(model, 'grain')) {
    const text = highlighted(grainText({ columns: about, ignoresNulls: false }));
    grain.push(`${text} ${colour.dim(`(${judgedMark(probability)})`)}`);
  }
  const gap = reason === undefined ? [] : [colour.yellow(printable(reason))];
  return [
    ...rows(status === 'unread' ? 'Unread' : 'Partial', gap),
    ...rows('Grain', grain.length > 0 ? grain : ['not known']),
    ...rows('SQL alone', own?.length === 0 ? ['proves no grain'] : (own ?? [])),
    ...rows(
      'Filters',
      judged('predicate_intent', (condition) => condition),
    ),
    ...rows(
      'Rows',
      judged('edge_grain', (parent) => `next to ${parent}`),
    ),
    ...rows('Reach', [reachText(reach)]),
  ];
}

function judgedOf({ judged = [] }: InventoryModel, kind: InventoryJudgedFact['kind']) {
  return judged.filter((fact) => fact.kind === kind);
}

function judgedText({ answer, probability }: InventoryJudgedFact): string {
  return `${answer.replaceAll('_', ' ')} ${colour.dim(`(${judgedMark(probability)})`)}`;
}

function columnsText(model: InventoryModel): string[] {
  const { columns, columnsComplete, passesOn } = model;
  const from = passesOn.length > 0 ? ` of ${printable(passesOn.join(', '))}` : '';
  const open = columnsComplete ? [] : [colour.dim(`  … and any other columns${from}`)];
  if (columns.length === 0) return passesOn.length > 0 ? open : [];
  const heading = ['Column', 'Type', 'Provenance', 'NULL', 'Reach', 'Made from'];
  const rows = columns.flatMap((column) => columnRows(column, model));
  return [...table([heading.map(colour.dim), ...rows]), ...open];
}

function columnRows(column: InventoryColumn, model: InventoryModel): string[][] {
  const { name, type, nullable, nullCause, change, sources, reach } = column;
  const paint = { never: colour.green, maybe: colour.yellow, unknown: colour.dim }[nullable];
  const from = shortList(sources.map(dotted), MAX_SOURCES);
  const by = change ? colour.dim(printable(change.message)) : '';
  const cells = [
    colour.bold(printable(name)),
    printable(type ?? ''),
    paintProvenance(shownProvenance(column)),
    paint(nullable),
    shortReach(reach),
  ];
  const cause = nullCause && `${colour.yellow('NULL')} because of ${highlighted(nullCause)}`;
  const judged = (kind: InventoryJudgedFact['kind'], lead: string) =>
    judgedOf(model, kind)
      .filter(({ about }) => about[0]?.toLowerCase() === name.toLowerCase())
      .map((fact) => `${colour.dim(lead)} ${judgedText(fact)}`);
  const notes = [
    ...(cause ? [cause] : []),
    ...judged('null_meaning', 'NULL:'),
    ...judged('role', 'role:'),
  ];
  return [
    [...cells, [by, from].filter(Boolean).join(colour.dim(' ← '))],
    ...notes.map((note) => [...cells.map(() => ''), note]),
  ];
}

function shortReach({ models, exposures }: Reach): string {
  if (models > 0) return counted(models, 'model');
  return exposures.length > 0 ? counted(exposures.length, 'exposure') : '';
}

function edgeRows({ edges }: InventoryModel): string[][] {
  return edges.flatMap((edge) => {
    const parent = `${colour.dim('From')} ${printable(edge.relation)}`;
    const rows = usesOf(edge).map(([use, columns], index) => [
      index === 0 ? parent : '',
      colour.dim(use),
      shortList(columns, MAX_EDGE_COLUMNS),
    ]);
    return rows.length > 0 ? rows : [[parent, colour.dim('names no column'), '']];
  });
}
