import type { Provenance } from '../../../../shared/src/protocol';
import type {
  InventoryColumn,
  InventoryJudgedFact,
  InventoryModel,
  Reach,
} from '../../../../shared/src/report';
import { grainText } from '../../contracts/changes';
import { quoted } from '../../facts/evidence';
import { judgedMark } from '../../workspace/judged/facts';
import { differingSqlKeys, shownProvenance, stepsText, usesOf } from '../reading/fact-text';

/** The page holds one record a line, so that it diffs. Each belongs to the last model before it. */
export type PageRecord = ModelRecord | KeyRecord | ColumnRecord | EdgeRecord | JudgedRecord;

export interface ModelRecord {
  readonly model: string;
  readonly path: string;
  readonly status: InventoryModel['status'];
  readonly reason?: string | undefined;
  readonly description?: string | undefined;
  /** Present if it is not the grain that the keys give. */
  readonly sqlGrain?: readonly string[] | undefined;
  readonly parents: readonly string[];
  /** Present if the list of columns is open. */
  readonly passesOn?: readonly string[] | undefined;
  readonly reach?: Reach | undefined;
}

export interface KeyRecord {
  readonly grain: string;
  readonly columns: readonly string[];
  readonly origin: string;
  readonly why: string;
}

export interface ColumnRecord {
  readonly column: string;
  readonly type?: string | undefined;
  readonly provenance: Provenance | 'unknown';
  readonly by?: string | undefined;
  readonly nullable: InventoryColumn['nullable'];
  readonly why?: string | undefined;
  readonly from: readonly ColumnPair[];
  readonly description?: string | undefined;
  /** The relation that the description was written for. */
  readonly inherited?: string | undefined;
  readonly reach?: Reach | undefined;
}

export type ColumnPair = readonly [relation: string, column: string];

export interface EdgeRecord {
  readonly parent: string;
  readonly uses: readonly (readonly [use: string, columns: readonly string[]])[];
}

export interface JudgedRecord {
  readonly judged: InventoryJudgedFact['kind'];
  /** The grain's columns, or the column, condition or parent, between backticks. */
  readonly about: string;
  /** With its probability. */
  readonly answer: string;
}

export function recordsOf(model: InventoryModel): PageRecord[] {
  return [
    {
      model: model.label,
      path: model.path,
      status: model.status,
      reason: model.reason,
      description: withUnixLines(model.description),
      sqlGrain: differingSqlKeys(model)?.map(grainText),
      parents: [...new Set([...model.parents, ...model.edges.map(({ relation }) => relation)])],
      passesOn: model.columnsComplete ? undefined : model.passesOn,
      reach: ifAny(model.reach),
    },
    ...model.keys.map((key) => ({
      grain: grainText(key),
      columns: key.columns,
      origin: key.origin,
      why: stepsText(key.steps),
    })),
    ...model.columns.map(columnRecord),
    ...model.edges.map((edge) => ({ parent: edge.relation, uses: usesOf(edge) })),
    ...(model.judged ?? []).map(judgedRecord),
  ];
}

function columnRecord(column: InventoryColumn): ColumnRecord {
  return {
    column: column.name,
    type: column.type,
    provenance: shownProvenance(column),
    by: column.change?.message,
    nullable: column.nullable,
    why: stepsText(column.nullSteps) || undefined,
    from: column.sources.map((source) => [source.relation, source.column]),
    description: withUnixLines(column.description),
    inherited: column.descriptionFrom?.relation,
    reach: ifAny(column.reach),
  };
}

function judgedRecord({ kind, about, answer, probability }: InventoryJudgedFact): JudgedRecord {
  const text = kind === 'grain' ? 'one row for each' : answer.replaceAll('_', ' ');
  const answered = `${text} (${judgedMark(probability)})`;
  return { judged: kind, about: about.map(quoted).join(', '), answer: answered };
}

function ifAny(reach: Reach): Reach | undefined {
  return reach.models > 0 || reach.exposures.length > 0 ? reach : undefined;
}

/** Git may check the same project out with either line ending. */
function withUnixLines(text: string | undefined): string | undefined {
  return text?.replaceAll('\r\n', '\n');
}
