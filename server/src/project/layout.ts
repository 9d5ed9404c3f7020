import { asFlag, asText, asTexts, dig } from './data';
import type { DataMap } from './node';
import { childPath, resolvePath } from './paths';
import type { Evaluate } from './values';

export const PROJECT_FILE = 'dbt_project.yml';
export const DEFAULT_INSTALL_FOLDER = 'dbt_packages';

/** Where a `dbt_project.yml` says that things are. Every folder is absolute. */
export interface Layout {
  readonly root: string;
  readonly models: readonly string[];
  readonly seeds: readonly string[];
  readonly snapshots: readonly string[];
  readonly macros: readonly string[];
  readonly analyses: readonly string[];
  readonly tests: readonly string[];
  readonly docs: readonly string[];
  /** Every resource folder: a YAML file may be in any of them. */
  readonly resources: readonly string[];
  readonly install: string;
  readonly target: string;
  readonly allowsJinjaExtensions: boolean;
}

export function layoutOf(root: string, project: DataMap, evaluate: Evaluate): Layout {
  function folders(written: DataMap[string], fallback: readonly string[]): string[] {
    const paths = asTexts(evaluate(written) ?? fallback);
    return [...new Set(paths.map((path) => resolvePath(root, path)))];
  }
  function folder(written: DataMap[string], fallback: string): string {
    return resolvePath(root, asText(evaluate(written)) ?? fallback);
  }
  const models = folders(project['model-paths'] ?? project['source-paths'], ['models']);
  const seeds = folders(project['seed-paths'] ?? project['data-paths'], ['seeds']);
  const snapshots = folders(project['snapshot-paths'], ['snapshots']);
  const macros = folders(project['macro-paths'], ['macros']);
  const analyses = folders(project['analysis-paths'], ['analyses']);
  const tests = folders(project['test-paths'], ['tests']);
  const resources = [...new Set([models, seeds, snapshots, macros, analyses, tests].flat())];
  return {
    root,
    models,
    seeds,
    snapshots,
    macros,
    analyses,
    tests,
    resources,
    docs: folders(project['docs-paths'], resources),
    install: folder(project['packages-install-path'], DEFAULT_INSTALL_FOLDER),
    target: folder(project['target-path'], 'target'),
    allowsJinjaExtensions: asFlag(dig(project, 'flags', 'allow_jinja_file_extensions')) ?? false,
  };
}

export function projectFile(root: string): string {
  return childPath(root, PROJECT_FILE);
}
