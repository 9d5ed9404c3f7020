import type { Site } from '../../facts/evidence';
import type { Incremental } from '../../facts/storage';
import type { RuleContext } from '../rule';

const DECIDING_CONFIG = ['incremental_strategy', 'unique_key', 'pre_hook', 'post_hook'];

/** How an incremental model is stored. That is the same on all branches, so only the first has it. */
export function incrementalOf({ branch, storage, model }: RuleContext): Incremental | undefined {
  if (DECIDING_CONFIG.some((key) => model.unknownConfig.includes(key))) return undefined;
  return branch === 'full' && storage.kind === 'incremental' ? storage : undefined;
}

/** The parts of `unique_key`. A part that is an expression names no column. */
export function keyNames({ uniqueKey }: Incremental): string[] {
  return uniqueKey.flatMap((text) =>
    text.includes('(') ? [text] : text.split(',').map((name) => name.trim()),
  );
}

/** Whether a run looks for each new row's earlier version by its `unique_key`. */
export function matchesByKey({ strategy, uniqueKey }: Incremental): boolean {
  return uniqueKey.length > 0 && (strategy === 'merge' || strategy === 'delete+insert');
}

export function configSite({ node }: RuleContext, key: string): Site {
  return { node: node.id, kind: 'config', key };
}
