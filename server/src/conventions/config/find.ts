import { asText } from '../../project/data';
import { projectAround } from '../../project/discover';
import type { Host } from '../../project/host';
import { ancestry, childPath, resolvePath } from '../../project/paths';
import type { Analysis } from '../../workspace/analysis';
import { readConfigFile, type ConfigFile } from './file';

/** In the order in which dbt-bouncer looks for them. */
export const CONFIG_NAMES = [
  'dbt-bouncer.yml',
  'dbt-bouncer.yaml',
  'dbt-bouncer.toml',
  'pyproject.toml',
];

/**
 * The dbt-bouncer configuration that speaks of a project: the one that was named, or the nearest in
 * its folder or above it in its repository.
 */
export function findConfig({ project, host, options }: Analysis): ConfigFile | undefined {
  const { root } = project;
  const stated = project.settings().conventions;
  if (options.conventionsFile !== undefined) return named(options.conventionsFile, host);
  if (stated === false) return undefined;
  if (typeof stated === 'string') return named(resolvePath(root, stated), host);
  if (options.bouncerFile !== undefined) return named(options.bouncerFile, host);
  for (const folder of ancestry(root)) {
    for (const name of CONFIG_NAMES) {
      const config = readConfigFile(childPath(folder, name), host);
      if (config && (folder === root || !isOfAnother(config, root, host))) return config;
    }
    if (isRepositoryRoot(folder, host)) return undefined;
  }
  return undefined;
}

/** Undefined if the configuration leaves it to dbt. */
export function statedArtifactsFolder({ file, data }: ConfigFile): string | undefined {
  const stated = asText(data.dbt_artifacts_dir);
  return stated === undefined ? undefined : resolvePath(resolvePath(file, '..'), stated);
}

function named(file: string, host: Host): ConfigFile {
  const message = host.read(file)
    ? 'There is no [tool.dbt-bouncer] table in this file.'
    : 'This dbt-bouncer configuration does not exist.';
  return readConfigFile(file, host) ?? { file, data: {}, prefix: [], fault: { file, message } };
}

/** A repository may hold several projects, and the artifacts' folder tells which one is meant. */
function isOfAnother(config: ConfigFile, root: string, host: Host): boolean {
  const owner = projectAround(statedArtifactsFolder(config) ?? config.file, host);
  return owner !== undefined && owner !== root;
}

/** In a worktree or a submodule, `.git` is a file. */
function isRepositoryRoot(folder: string, host: Host): boolean {
  return ['.git/HEAD', '.git'].some((name) => host.read(childPath(folder, name)) !== undefined);
}
