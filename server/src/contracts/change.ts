import type { Site } from '../facts/evidence';
import type { ParentColumn } from '../facts/facts';
import type { NodeId } from '../project/node';
import type { Contract } from './contract';
import type { Written } from './filters';

export interface Change {
  readonly kind: ChangeKind;
  readonly level: Level;
  readonly column?: string | undefined;
  /** Plain text in which names stand between backticks. */
  readonly message: string;
  /** A few words each, to show side by side. Absent on a side that lacks the subject. */
  readonly before?: string | undefined;
  readonly after?: string | undefined;
  /** The new name of a removed column whose value is still there. */
  readonly renamedTo?: string | undefined;
  /** Names a test that still claims the grain that was lost. */
  readonly staleTest?: string | undefined;
  /** The members that a closed value set gained. */
  readonly gained?: readonly string[] | undefined;
  /** If it rests on judgments. It may fail a build only once its family has `earned` the gate. */
  readonly judged?:
    { readonly family: string; readonly probability: number; readonly earned: boolean } | undefined;
}

export type ChangeKind =
  | 'grain_changed'
  | 'column_removed'
  | 'column_added'
  | 'nullability_changed'
  | 'provenance_changed'
  | 'type_changed'
  | 'role_changed'
  | 'filter_changed'
  | 'values_changed'
  | 'model_added'
  | 'model_removed';

export type Level = 'major' | 'minor' | 'none';

/** A change, with the clues that lead to the edit behind it. */
export interface TracedChange extends Change {
  readonly clues: Clues;
}

export interface Clues {
  readonly column?: string | undefined;
  /** What makes the new fact so. */
  readonly now?: Site | Written | undefined;
  /** What made the old fact so, in the baseline. */
  readonly was?: Site | Written | undefined;
  /** Only what YAML says of the model differs. */
  readonly declared?: boolean | undefined;
  /** The parents' columns that the changed column is or was made from. */
  readonly sources?: readonly ParentColumn[] | undefined;
}

/** A model's two contracts, and what is known of the models around it. */
export interface Sides {
  readonly before: Side;
  readonly after: Side;
  readonly changesOf: (parent: NodeId) => readonly Change[];
  /** The model's columns that its children named in the baseline. */
  readonly columnsRead: () => readonly string[];
}

export interface Side {
  readonly contract: Contract;
  /** Here or upstream, less could be read than on the other side: a missing fact may still hold. */
  readonly hazy: boolean;
  readonly contractOf: (ancestor: NodeId) => Contract | undefined;
}
