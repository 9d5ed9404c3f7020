import type { Change } from '../../contracts/changes';
import type { Node } from '../../project/node';
import type { Place } from '../../text/span';

/** A change to one model's contract, with its cause and whom it hits. */
export interface ModelChange extends Change {
  /** The baseline's node, if the model is gone. */
  readonly node: Node;
  readonly cause: Cause;
  /** The change that this one follows from, in the model that was edited. */
  readonly follows?: ModelChange | undefined;
  /** Those that use the affected columns, and exposures. */
  readonly consumers: readonly Consumer[];
}

/** The edit that a change goes back to. Changes with the same `label` are shown together. */
export interface Cause {
  readonly kind: 'model' | 'macro' | 'var' | 'yaml';
  /** The name of the model, macro or var, or the YAML file's path. */
  readonly label: string;
  /** The line that was edited, in the present tree. Undefined if its file is gone. */
  readonly place: Place | undefined;
}

export interface Consumer {
  readonly kind: 'model' | 'exposure';
  readonly name: string;
  /** Where it reads the changed model. */
  readonly place: Place | undefined;
  readonly aggregates: boolean;
}
