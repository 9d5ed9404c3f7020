import type { Node } from '../../project/node';
import type { Analysis } from '../analysis';
import type { CheckClass } from '../check-class';
import type { Raised } from '../raised';

export interface MigrationCheck {
  /** By the source or model that is hit. */
  readonly raised: readonly { readonly node: Node; readonly raised: readonly Raised[] }[];
  readonly classes: readonly CheckClass[];
}

export function checkMigrations(analysis: Analysis): MigrationCheck {
  void analysis;
  return { raised: [], classes: [] };
}
