import { mergeConfig } from './config-merge';
import type { ConfigTree } from './config-tree';
import { asFlag, asTexts, dig } from './data';
import type { Files } from './files';
import type { Exposure, NodeId } from './node';
import { namedEntries } from './outline';
import type { Package } from './packages';
import { referenceIn } from './references';
import type { Reference } from './rendering';
import type { Evaluate } from './values';
import type { YamlReader } from './yaml-data';

export interface ExposureSources {
  readonly files: Files;
  readonly yaml: YamlReader;
  readonly tree: ConfigTree;
  readonly evaluate: Evaluate;
  readonly resolve: (reference: Reference) => NodeId | undefined;
}

/** A package's enabled exposures. */
export function exposuresOf(owner: Package, sources: ExposureSources): Exposure[] {
  const { evaluate } = sources;
  return sources.files(owner.name, 'properties').flatMap(({ file, folders }) =>
    namedEntries(sources.yaml(file).data, { file, path: [] }, 'exposures', evaluate).flatMap(
      ({ name, data, at }) => {
        const { own, imposed } = sources.tree('exposures', [owner.name, ...folders, name]);
        const stated = evaluate(dig(data, 'config', 'enabled'));
        const enabled = mergeConfig(imposed).enabled ?? stated ?? mergeConfig(own).enabled;
        if (asFlag(enabled) === false) return [];
        const ids = asTexts(data.depends_on).flatMap((written) => {
          const reference = referenceIn(written);
          return (reference && sources.resolve(reference)) ?? [];
        });
        return [{ name, dependsOn: [...new Set(ids)], at }];
      },
    ),
  );
}
