import type { Site } from '../../facts/evidence';
import type { Data, Node } from '../../project/node';
import type { Settings } from '../../project/settings';
import type { JudgmentRecord } from '../../store/judgments';
import type { Place } from '../../text/span';
import type { Analysis } from '../analysis';
import type { Raised } from '../findings/raised';
import type { KeptRows } from './kept-rows';

/** One kind of question. A change to its wording or its state needs a higher `version`. */
export interface Family {
  readonly name: string;
  readonly version: number;
  /** What it asks, in one sentence for people. */
  readonly summary: string;
  readonly type: 'noul' | 'choice' | 'score';
  /** Each option's criterion: `true` and `false` for a noul, the levels in order for a score. */
  readonly options: Readonly<Record<string, string>>;
  /** The options in one project, where its settings can add to them. */
  readonly optionsUnder?: (settings: Settings) => Family['options'];
  /** Its states hold values from the warehouse, so it has no questions without `send_rows`. */
  readonly sendsRows?: true;
  /** Whether a run that names no family asks it. By default it does. */
  readonly isUsual?: (settings: Settings) => boolean;
  /** The judged rules that rest on it. */
  readonly rules: readonly string[];
  /** Families whose answers decide what it asks, and so go first. */
  readonly after?: readonly string[];
  /** What there is to ask about one node. What the exact analysis can answer is left out. */
  ask(node: Node, context: FamilyContext): Iterable<Ask>;
  /** The findings that rest on a node's fresh judgments of this family. */
  raise?(node: Node, judgments: readonly Judgment[], context: FamilyContext): Iterable<JudgedRaise>;
  /** Called by `grainline judge` once the family's questions on `nodes` are done. It may write. */
  afterRun?(context: FamilyContext, nodes: readonly Node[]): void;
}

export interface FamilyContext {
  readonly analysis: Analysis;
  readonly kept: KeptRows;
  /** A node's fresh judgments of another family. */
  readonly judgments: (node: Node, family: string) => readonly Judgment[];
}

/** Questions that share a state, and so can share a call. */
export interface Ask {
  readonly state: Readonly<Record<string, Data>>;
  readonly questions: readonly Question[];
}

export interface Question {
  /** The names that tell it from the family's other questions on the node. */
  readonly about: readonly string[];
  /** The whole question: the judging model sees nothing else but the state. */
  readonly instructions: string;
  /** The question for a person, with names between backticks. */
  readonly title: string;
  readonly column?: string | undefined;
  readonly at: Place | Site;
  readonly related?: Raised['related'];
  /** The option that the project's own tests or joins assert, if any. */
  readonly label?: string | undefined;
}

/** A question on a node, named for the store. */
export interface Posed extends Question {
  readonly family: Family;
  readonly node: Node;
  /** Of the same shape as a finding's id. */
  readonly subject: string;
  readonly stateHash: string;
}

/** A stored answer to a question that is still asked. */
export interface Judgment {
  readonly question: Posed;
  readonly record: JudgmentRecord;
  /** The likeliest option, and its probability. */
  readonly answer: string;
  readonly probability: number;
  /** The state has changed since, so no fact or finding rests on it. */
  readonly stale: boolean;
}

export interface JudgedRaise extends Omit<Raised, 'severity' | 'evidence'> {
  readonly judgment: Judgment;
  /** The `p` that `act` in `grainline.yml` tests. */
  readonly probability: number;
}
