import type { Column } from '../plan/expression';
import type { Expression, Relation } from '../plan/plan';
import type { NodeId } from '../project/node';
import type { Report, RuleContext } from '../rules/rule';
import type { Overrides, Subject } from './emit/program';
import type { Feeds } from './layout';
import type { Aim } from './rows/aim';
import type { Seen, Trial } from './trial';

/** A finding, with the plan that it was made on. */
export interface Suspect {
  readonly report: Report;
  readonly context: RuleContext;
  readonly subject: Subject;
  /** A parent's query, if all of it can be read and it simply builds a table. */
  readonly upstream: (node: NodeId) => Subject | undefined;
}

/** The ways in which a rule's finding might be shown, the most telling first. */
export type Claims = (suspect: Suspect) => Iterable<Claim>;

/** A wrong outcome: how to bring it about, and how to tell from a result that it came about. */
export interface Claim {
  readonly aim: Aim;
  /** The operator whose rows first show the damage. A slice ends there. */
  readonly last: Relation;
  /** Those of its columns that a slice must give. */
  readonly columns: readonly Column[];
  /** What `check` asks of a trial, so that the program can provide for it. */
  readonly extras?: readonly Expression[];
  readonly intended?: Overrides | undefined;
  readonly keep?: readonly Column[];
  readonly feeds?: Feeds;
  /** What the reader should know of how the rows came about. */
  readonly note?: string;
  /** Undefined unless the result is wrong in the way that the finding says. */
  check(trial: Trial): Promise<Damage | undefined>;
}

export interface Damage {
  readonly explanation: string;
  readonly result: Seen;
  /** The indexes of the result's offending rows. */
  readonly marked: readonly number[];
  /** The names of the result's columns that show it. */
  readonly columns: readonly string[];
  /** What the query as it was meant gives. */
  readonly expected?: Seen | undefined;
  /** What the same rows give in another order. */
  readonly reordered?: Seen;
}
