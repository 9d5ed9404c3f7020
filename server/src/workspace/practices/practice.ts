import type { PracticeClass } from '../../../../shared/src/practices-report';
import type { DataMap, Named } from '../../project/node';
import type { PracticeText } from '../../rules/practices/practice';
import type { Raised } from '../findings/raised';
import type { Dag, Vertex } from './dag';
import type { Table } from './tables';

/** How one finding name is worked out: the evaluator's rows, and the finding that they merge into. */
export interface Practice {
  readonly text: PracticeText;
  /** A second class that some of its findings have. */
  readonly alsoClassed?: PracticeClass;
  rows(dag: Dag): Iterable<Row>;
  /** For the rows of one subject and fact. Undefined if what is left of them is no fault. */
  word(rows: Rows, dag: Dag): Wording | undefined;
  /** What to say in place of these findings, where they are on most models of a layer. */
  misfit?(layer: string, rows: Rows, dag: Dag): Misfit;
}

/** A row of one of the evaluator's tables. */
export interface Row {
  readonly table: Table;
  /** Under the evaluator's column names, for the exceptions seed to match. */
  readonly cells: DataMap;
  readonly subject: Vertex;
  /** The finding is about this, where that is more than the subject. */
  readonly group?: Named | undefined;
  /** What tells it from the subject's other findings of this name. */
  readonly fact?: string;
  /** The parents or children that make it a fault. */
  readonly others?: readonly Vertex[];
}

export type Rows = readonly [Row, ...Row[]];

export interface Wording {
  readonly at: Raised['at'];
  readonly message: string;
  readonly related?: Raised['related'];
  /** If it differs from that of the name. */
  readonly class?: PracticeClass | undefined;
  readonly columns?: readonly string[] | undefined;
}

export interface Misfit {
  /** What the models do, after "12 of the 14 models in the `marts` layer". */
  readonly says: string;
  readonly advice: string;
  /** The var to change. */
  readonly variable?: string;
}

export function mayBeClassed({ text, alsoClassed }: Practice, name: string): boolean {
  return text.class === name || alsoClassed === name;
}

export function othersIn(rows: readonly Row[]): Vertex[] {
  return [...new Set(rows.flatMap(({ others = [] }) => others))];
}

export function labelsOf(vertices: readonly Named[]): string[] {
  return vertices.map(({ label }) => label).sort();
}
