import type { Fault, Node } from '../../project/node';
import type { NewJudgment } from '../../store/judgments';
import type { Analysis } from '../analysis';
import type { Ask, Family, Judgment, Posed } from './family';

export interface PosedAsk extends Ask {
  readonly family: Family;
  readonly questions: readonly Posed[];
}

/** A project's questions and stored answers. It never calls out, and is free if none is stored. */
export interface Judged {
  /** Every question of a family on a node, answered or not. */
  asks(node: Node, family: Family): readonly PosedAsk[];
  /** Whether this judging model has answered this very state, here or on another node. */
  isAnswered(question: Posed, judgingModel: string): boolean;
  /** A node's judgments, stale ones included; of every family by default. */
  of(node: Node, family?: string): readonly Judgment[];
  /** Returns once they are on disk and in force. */
  record(judgments: readonly NewJudgment[]): void;
  faults(): Fault[];
}

export declare function judgedIn(analysis: Analysis): Judged;
