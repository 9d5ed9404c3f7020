import { grouped } from '../../../../shared/src/grouped';
import type { Node } from '../../project/node';
import type { Analysis } from '../analysis';
import { mayGate } from '../comparison/changes';
import type { ModelChange } from '../comparison/comparison';
import { statedVersion, type StatedVersion } from './stated';
import { FIRST_VERSION, hasRisen, parseVersion, raised, type Rise } from './version';

/** A model whose contract changed, and whether its version says so. */
export type VersionVerdict = {
  readonly node: Node;
  readonly level: Rise;
  readonly changes: readonly ModelChange[];
  readonly before: StatedVersion | undefined;
  readonly after: StatedVersion | undefined;
} & (
  | { readonly status: 'risen' | 'invalid'; readonly needed?: undefined }
  | { readonly status: 'owed'; readonly needed: string }
);

/** A model that is new or gone has no two versions to compare. */
export function versionVerdicts(
  present: Analysis,
  baseline: Analysis,
  changes: readonly ModelChange[],
): VersionVerdict[] {
  const owing = changes
    .filter(mayGate)
    .filter(({ level, kind }) => level !== 'none' && kind !== 'model_added');
  const byModel = grouped(owing, ({ node }) => node.id);
  return [...byModel].flatMap(([id, own]): VersionVerdict[] => {
    const [node, earlier] = [present.project.node(id), baseline.project.node(id)];
    if (node?.kind !== 'model' || !earlier) return [];
    const level = own.some((change) => change.level === 'major') ? 'major' : 'minor';
    const after = statedVersion(present, node);
    const before = respelled(statedVersion(baseline, earlier), after);
    const subject = { node, level, changes: own, before, after } as const;
    const [was, now] = [before, after].map((stated) => stated && parseVersion(stated.text));
    if (after && !now) return [{ ...subject, status: 'invalid' }];
    // Nobody can have relied on a version before the first.
    if (now && (!was || hasRisen(was, now, level))) return [{ ...subject, status: 'risen' }];
    const from = was ?? FIRST_VERSION;
    return [{ ...subject, status: 'owed', needed: raised(from, level, now ?? from) }];
  });
}

/** A manifest holds a bare 1.10 as 1.1, which must not make an untouched 1.10 look like a rise. */
function respelled(before: StatedVersion | undefined, after: StatedVersion | undefined) {
  const isSame = before?.source.kind === 'computed' && before.value === after?.value;
  return isSame ? { ...before, text: after.text } : before;
}
