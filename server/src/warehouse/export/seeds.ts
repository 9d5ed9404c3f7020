import type { InventoryModel, ReportFinding } from '../../../../shared/src/report';
import type { JudgmentRecord } from '../../store/judgments';
import type { Observation } from '../../store/observations';
import type { VerdictRecord } from '../../store/verdicts';
import { defineSeed, sortedBy, type SeedOf } from './seed';

/** All that is exported. */
export interface Knowledge {
  readonly models: readonly InventoryModel[];
  readonly findings: readonly ReportFinding[];
  readonly judgments: readonly (JudgmentRecord & { readonly latest: boolean })[];
  readonly verdicts: readonly (VerdictRecord & { readonly latest: boolean })[];
  readonly observations: readonly (Observation & { readonly latest: boolean })[];
}

const MODEL = 'The model, as Grainline names it: `orders`, `orders.v2`, `raw.orders`.';
const list = (names: readonly string[] | undefined) => names && JSON.stringify(names);
const byLabel = (models: Knowledge['models']) => sortedBy(models, ({ label }) => label);
const byTime = <Row extends { readonly at: string; readonly id: string }>(rows: readonly Row[]) =>
  sortedBy(rows, ({ at, id }) => `${new Date(at).toISOString()} ${id}`);
/** So that a model of which no column is known still has a row. */
const orBlank = <Item>(items: readonly Item[]) => (items.length > 0 ? items : [undefined]);

const inventory = defineSeed(
  'grainline_inventory',
  'One row for each column of each model, or one for a model whose columns are unknown.',
  ({ models }: Knowledge) =>
    byLabel(models).flatMap((model) =>
      orBlank(model.columns).map((column, at) => ({ model, column, at, key: model.keys[0] })),
    ),
  {
    model_name: ['text', MODEL, ({ model }) => model.label],
    model_kind: ['text', '`model` or `snapshot`.', ({ model }) => model.kind],
    file_path: ['text', "From the project's folder.", ({ model }) => model.path],
    read_status: ['text', '`read`, `partial` or `unread`.', ({ model }) => model.status],
    gap_reason: ['text', 'Why it is partial or unread.', ({ model }) => model.reason],
    grain: [
      'text',
      'The columns of its first key, as JSON. `[]` is one row.',
      ({ key }) => list(key?.columns),
    ],
    grain_origin: [
      'text',
      '`declared`, `observed`, `derived` or `judged`.',
      ({ key }) => key?.origin,
    ],
    all_keys: ['text', 'Each key with its origin, as JSON.', ({ model }) => keysText(model)],
    columns_complete: [
      'boolean',
      'Whether every column is listed.',
      ({ model }) => model.columnsComplete,
    ],
    column_name: ['text', 'NULL if no column is known.', ({ column }) => column?.name],
    column_position: ['integer', 'Counted from 1.', ({ column, at }) => column && at + 1],
    column_type: ['text', 'Its SQL type, where known.', ({ column }) => column?.type],
    domain_type: ['text', 'Its type in `grainline.yml`.', ({ column }) => column?.domain?.type],
    nullability: ['text', '`never`, `maybe` or `unknown`.', ({ column }) => column?.nullable],
    null_cause: ['text', 'How NULL can arise.', ({ column }) => column?.nullCause],
    provenance: ['text', 'How its value comes about.', ({ column }) => column?.provenance],
    source_columns: [
      'text',
      "The parents' columns that it is made from, as JSON.",
      ({ column }) => list(column?.sources.map((each) => `${each.relation}.${each.column}`)),
    ],
    value_set: [
      'text',
      'Its only values, where known, as JSON.',
      ({ column }) => list(column?.values),
    ],
    column_description: [
      'text',
      'Its own, or that of the column it carries.',
      ({ column }) => column?.description,
    ],
    models_reached: [
      'integer',
      'The models downstream that it affects.',
      ({ column }) => column?.reach.models,
    ],
  },
);

function keysText({ keys }: InventoryModel): string {
  return JSON.stringify(
    keys.map(({ columns, origin, ignoresNulls }) => ({ columns, origin, ignoresNulls })),
  );
}

const findings = defineSeed(
  'grainline_findings',
  'One row for each finding, suppressed or not.',
  (knowledge: Knowledge) =>
    sortedBy(knowledge.findings, ({ path, range: { start }, id }) =>
      [path, String(start.line).padStart(9, '0'), id].join('\n'),
    ),
  {
    finding_id: ['text', 'It survives reformatting and moved lines.', ({ id }) => id],
    rule_name: ['text', 'As `grainline explain` takes it.', ({ rule }) => rule],
    severity: ['text', '`error`, `warning` or `info`.', ({ severity }) => severity],
    model_name: ['text', MODEL, ({ model }) => model],
    file_path: ['text', "From the project's folder.", ({ path }) => path],
    start_line: ['integer', 'Counted from 1.', ({ range }) => range.start.line],
    start_column: ['integer', 'Counted from 1.', ({ range }) => range.start.column],
    end_line: ['integer', 'Counted from 1.', ({ range }) => range.end.line],
    end_column: ['integer', 'Counted from 1.', ({ range }) => range.end.column],
    message_text: ['text', 'What is wrong.', ({ message }) => message],
    suppressed_by: [
      'text',
      '`noqa`, `waiver` or `verdict`. NULL if it stands.',
      (row) => row.suppressedBy?.kind,
    ],
    suppression_reason: ['text', 'The reason that was given.', (row) => row.suppressedBy?.reason],
    probability: ['float', 'If it rests on a judgment.', ({ judged }) => judged?.probability],
  },
);

const judgments = defineSeed(
  'grainline_judgments',
  'One row for each option of each stored judgment: its full distribution.',
  (knowledge: Knowledge) =>
    byTime(knowledge.judgments).flatMap((judgment) =>
      sortedBy(Object.entries(judgment.probabilities), ([option]) => option).map(
        ([option, probability]) => ({ ...judgment, option, probability }),
      ),
    ),
  {
    judgment_id: ['text', 'Shared by the rows of one distribution.', ({ id }) => id],
    judged_at: ['timestamp', 'In UTC.', ({ at }) => at],
    family_name: ['text', 'The kind of question.', ({ family }) => family],
    family_version: ['integer', 'The version of its wording.', ({ version }) => version],
    subject_id: ['text', "What was asked about. A judged finding's id.", ({ subject }) => subject],
    state_hash: ['text', 'Of what the judging model was shown.', ({ state }) => state],
    model_name: ['text', MODEL, ({ model }) => model],
    subject_label: ['text', 'The subject, in words.', ({ about }) => about],
    judge_asked: ['text', 'The judging model that was asked for.', ({ asked }) => asked],
    judge_answered: ['text', 'The one that answered.', ({ answeredBy }) => answeredBy],
    option_name: ['text', 'One possible answer.', ({ option }) => option],
    probability: ['float', 'Of that answer.', ({ probability }) => probability],
    is_latest: ['boolean', 'No later judgment has this subject.', ({ latest }) => latest],
  },
);

const verdicts = defineSeed(
  'grainline_verdicts',
  'One row for each verdict that was not undone.',
  (knowledge: Knowledge) => byTime(knowledge.verdicts),
  {
    verdict_id: ['text', 'Its id in the store.', ({ id }) => id],
    given_at: ['timestamp', 'In UTC.', ({ at }) => at],
    given_by: ['text', '`human`, `agent` or `label`.', ({ by }) => by],
    subject_id: ['text', "A finding's id, or a judgment's subject.", ({ subject }) => subject],
    verdict: ['text', '`agree`, `disagree` or `unclear`.', ({ verdict }) => verdict],
    evidence_hash: ['text', 'The verdict lapses when the evidence changes.', (row) => row.evidence],
    rule_name: ['text', "The finding's rule.", ({ rule }) => rule],
    model_name: ['text', MODEL, ({ model }) => model],
    family_name: ['text', "The judgment's kind of question.", ({ family }) => family],
    family_version: ['integer', 'The version of its wording.', ({ version }) => version],
    judge_answered: ['text', 'The judging model.', ({ answeredBy }) => answeredBy],
    option_name: [
      'text',
      "What it had answered; for a failing row, the person's explanation.",
      ({ answer }) => answer,
    ],
    note_text: ['text', "The author's note.", ({ note }) => note],
    is_latest: ['boolean', 'No other verdict overrules it.', ({ latest }) => latest],
  },
);

const observations = defineSeed(
  'grainline_observations',
  'One row for each time that a key was counted.',
  (knowledge: Knowledge) => byTime(knowledge.observations),
  {
    observation_id: ['text', 'Its id in the store.', ({ id }) => id],
    observed_at: ['timestamp', 'In UTC.', ({ at }) => at],
    model_name: ['text', MODEL, ({ model }) => model],
    node_id: ['text', "dbt's unique id.", ({ node }) => node],
    key_columns: ['text', 'As JSON.', ({ columns }) => list(columns)],
    target_name: ['text', "The profile's target.", ({ target }) => target],
    outcome: ['text', '`unique`, `has_duplicates`, `has_nulls` or `unknown`.', (row) => row.result],
    unknown_reason: ['text', 'Why it is `unknown`.', ({ reason }) => reason],
    total_rows: ['integer', 'In the relation.', ({ counts }) => counts?.rows],
    non_null_rows: ['integer', 'With no NULL in the key.', ({ counts }) => counts?.nonNull],
    distinct_keys: ['integer', 'Among those rows.', ({ counts }) => counts?.distinct],
    most_copies: ['integer', 'The rows of the commonest key.', ({ counts }) => counts?.mostCopies],
    is_latest: ['boolean', 'The key was not counted again in this target.', ({ latest }) => latest],
  },
);

const USES = ['carried', 'transformed', 'dropped'] as const;

const edges = defineSeed(
  'grainline_edges',
  "One row for each column of each model's parents, or one for a parent whose columns are unknown.",
  ({ models }: Knowledge) => byLabel(models).flatMap(edgeRows),
  {
    model_name: ['text', MODEL, ({ model }) => model.label],
    parent_name: [
      'text',
      'The model, seed, source or table that it reads.',
      ({ parent }) => parent,
    ],
    parent_column: ['text', 'NULL if no column is known.', ({ column }) => column],
    column_use: [
      'text',
      '`carried` to the output unchanged, `transformed` or `dropped`.',
      ({ edge, column = '' }) => USES.find((use) => edge?.[use].includes(column)),
    ],
    is_joined_on: [
      'boolean',
      'It is in a join condition.',
      ({ edge, column }) => isIn(edge?.joinedOn, column),
    ],
    shapes_rows: [
      'boolean',
      'It filters, groups or orders rows.',
      ({ edge, column }) => isIn(edge?.shapesRows, column),
    ],
    model_columns: [
      'text',
      "The model's columns that are made from it, as JSON.",
      ({ model, parent, column }) =>
        column === undefined ? undefined : list(madeFrom(model, parent, column)),
    ],
  },
);

function edgeRows(model: InventoryModel) {
  const parents = new Set([...model.parents, ...model.edges.map(({ relation }) => relation)]);
  return [...parents]
    .filter((parent) => !isExported(parent))
    .sort()
    .flatMap((parent) => {
      const edge = model.edges.find(({ relation }) => relation === parent);
      const columns = [...USES, 'joinedOn' as const, 'shapesRows' as const].flatMap(
        (use) => edge?.[use] ?? [],
      );
      return orBlank([...new Set(columns)].sort()).map((column) => ({
        model,
        parent,
        edge,
        column,
      }));
    });
}

function isIn(columns: readonly string[] | undefined, column: string | undefined) {
  return column === undefined ? undefined : columns?.includes(column);
}

function madeFrom({ columns }: InventoryModel, parent: string, column: string): string[] {
  return columns
    .filter(({ sources }) => sources.some((it) => it.relation === parent && it.column === column))
    .map(({ name }) => name);
}

export const SEEDS: readonly SeedOf<Knowledge>[] = [
  inventory,
  findings,
  judgments,
  verdicts,
  observations,
  edges,
];

export function isExported(name: string): boolean {
  return SEEDS.some((seed) => seed.name === name);
}
