import type { Resource } from '../project/resources/resource';
import type { Analysis } from '../workspace/analysis';
import type { Undecided } from './check';
import type { ReadyEntry } from './config/entries';
import { optsOut } from './opt-out';
import { isSelected } from './selector';
import { doubtOf } from './shapes/shape';

/** Whether an entry's filters take in a resource that has not opted out. */
export function concerns(
  entry: ReadyEntry,
  resource: Resource,
  analysis: Analysis,
): boolean | Undecided {
  const { check, include, exclude, selector, materialization, language } = entry;
  const { path, kind, config } = resource;
  const isTakenIn =
    (kind !== 'model' || language === undefined || language === resource.language) &&
    (include.length === 0 || include.some((each) => each.matches(path))) &&
    !exclude.some((each) => each.matches(path)) &&
    !optsOut(resource, check) &&
    (selector === undefined || isSelected(resource, selector, analysis));
  if (!isTakenIn || kind !== 'model' || materialization === undefined) return isTakenIn;
  return doubtOf(resource, 'config') ?? materialization === config.materialized;
}
