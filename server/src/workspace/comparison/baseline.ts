import fs from 'node:fs';
import { posix } from 'node:path';
import { asMap, asText } from '../../project/data';
import { findProjects } from '../../project/discover';
import { projectFile } from '../../project/layout';
import type { DataMap } from '../../project/node';
import { childPath, isWithin, relativePath } from '../../project/paths';
import { readYaml } from '../../project/yaml-data';
import { dialectOf } from '../../sql/dialects';
import { Analysis, type AnalysisOptions } from '../analysis';
import { canonicalPath, disk, type Files } from '../files/disk';
import { FileHost } from '../files/disk-host';
import { earlierMeaning } from '../history/earlier-files';
import { GitError, Repository } from '../history/repository';
import { Tree } from '../history/tree';

/** An earlier state of a project, analysed under the present settings. */
export interface Baseline {
  /** Its files have the paths that they would have in the present project. */
  readonly analysis: Analysis;
  /** As the user named it. */
  readonly label: string;
  /** For a git ref. */
  readonly commit?: string | undefined;
  /** The project did not exist at the ref, so every model is new. */
  readonly absent?: boolean | undefined;
}

/** Why a baseline cannot be read. The message is fit to show. */
export class BaselineError extends Error {}

/**
 * `name` is a git ref, another checkout or a dbt target folder. Only a ref starts git; `main...`
 * is where HEAD left `main`. With `findings`, the rules run on the baseline too.
 */
export function openBaseline(present: Analysis, name: string, { findings = false } = {}): Baseline {
  if (name.trim() === '') throw new BaselineError('the baseline has an empty name.');
  const options = { ...present.options, manifest: undefined, ...(!findings && { rules: [] }) };
  const { files, manifest, ...origin } = onDisk(present, name) ?? inGit(present, name);
  const vars = manifest === undefined ? options.vars : presentVars(present);
  const analysis = analysedAs(present, new FileHost(files), { ...options, manifest, vars });
  const fault = analysis.project.fatalFault();
  if (fault) {
    const file = posix.basename(fault.file);
    throw new BaselineError(`${file} of the baseline "${name}" cannot be read: ${fault.message}`);
  }
  return { ...origin, analysis, label: name };
}

/** Analyses other files for the present dialect and target, whatever those files say. */
export function analysedAs(present: Analysis, host: FileHost, options: AnalysisOptions): Analysis {
  const { project } = present;
  const analysis = new Analysis(project.root, host, options);
  const { adapter, dialect } = project.engine();
  const { name, from } = project.target();
  // Naming them outright would make known what may be only a guess on the present side.
  const sameEngine = analysis.project.engine().adapter === adapter;
  const sameTarget = analysis.project.target().name === name;
  if (sameEngine && sameTarget) return analysis;
  return new Analysis(project.root, host, {
    ...options,
    ...(!sameEngine && { dialect: dialectOf(adapter) === dialect ? adapter : dialect.name }),
    ...(!sameTarget && from !== undefined && { target: name }),
  });
}

interface Source extends Pick<Baseline, 'commit' | 'absent'> {
  readonly files: Files;
  readonly manifest?: string;
}

function onDisk(present: Analysis, name: string): Source | undefined {
  const path = canonicalPath(name);
  const isPlainlyPath = /^(?:\.\.?(?:[/\\]|$)|[/\\]|[a-z]:[/\\])|[/\\]$/i.test(name);
  const exists = (file: string) => fs.existsSync(file);
  if (!exists(path)) {
    if (isPlainlyPath) throw new BaselineError(`the baseline ${name} does not exist.`);
    return undefined;
  }
  if (path.endsWith('.json')) return fromManifest(path);
  // A branch often shares its name with a folder of the repository.
  if (!isPlainlyPath && isWithin(path, present.project.root)) return undefined;
  const manifest = childPath(path, 'manifest.json');
  if (!exists(projectFile(path)) && exists(manifest)) return fromManifest(manifest);
  const root = exists(projectFile(path))
    ? path
    : sameProject(present, findProjects([path], new FileHost(disk)), disk, path);
  if (root !== undefined) return { files: earlierMeaning(present, disk, root) };
  if (!isPlainlyPath) return undefined;
  throw new BaselineError(
    `the baseline ${name} holds neither a manifest.json nor the dbt project "${present.project.name()}".`,
  );
}

function fromManifest(manifest: string): Source {
  // The SQL on disk is the present's. The manifest has its own copy.
  const read = (file: string) => (/\.sql$/i.test(file) ? undefined : disk.read(file));
  return { manifest, files: { ...disk, read } };
}

function inGit(present: Analysis, ref: string): Source {
  try {
    const { repository, folder } = Repository.around(present.project.root);
    const commit = repository.commit(ref);
    const tree = new Tree(repository, commit);
    const root = projectIn(tree, present, folder);
    return { files: earlierMeaning(present, tree, root ?? folder), commit, absent: !root };
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    throw new BaselineError(`the baseline "${ref}" cannot be read: ${error.message}`);
  }
}

/** Where the present project, now in `folder`, stands in a commit. It may have moved since. */
function projectIn(tree: Tree, present: Analysis, folder: string): string | undefined {
  if (tree.read(projectFile(folder))) return folder;
  const gone = tree.projects().filter((each) => !fs.existsSync(projectFile(each)));
  return sameProject(present, gone, tree, folder);
}

/** The project of the same name; of several, the one whose path below `top` is like the present's. */
function sameProject(present: Analysis, roots: readonly string[], files: Files, top: string) {
  const { project } = present;
  const named = roots.filter(
    (root) => asText(readYaml(projectFile(root), files).data.name) === project.name(),
  );
  return named.find((root) => project.root.endsWith(`/${relativePath(top, root)}`)) ?? named[0];
}

/** A manifest records no vars, and a default in their place would show as a change. */
function presentVars({ project, host, options }: Analysis): DataMap {
  const vars = asMap(readYaml(projectFile(project.root), host).data.vars);
  return { ...vars, ...asMap(vars[project.name()]), ...options.vars };
}
