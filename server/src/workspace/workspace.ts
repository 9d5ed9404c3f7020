import path from 'node:path';
import { findProjects, projectAround } from '../project/discover';
import type { Node } from '../project/node';
import { Analysis, type AnalysisOptions } from './analysis';
import { contractChanges } from './changes';
import { isWithin } from './disk';
import { createDiskHost } from './disk-host';
import { Findings, type Finding } from './findings';
import { hasSql } from './model';
import { Snapshot } from './snapshot';

export interface OpenProject {
  readonly analysis: Analysis;
  readonly findings: Findings;
  readonly snapshot: Snapshot;
}

export interface OpenNode extends OpenProject {
  readonly node: Node;
}

/** The dbt projects under an editor's folders, over one set of files and buffers. */
export class Workspace {
  readonly host = createDiskHost();
  private readonly open = new Map<string, OpenProject>();
  private readonly roots: (key: undefined) => readonly string[];
  private readonly adopted = new Set<string>();
  private list: readonly OpenProject[] | undefined;

  constructor(
    readonly folders: readonly string[],
    private readonly options: AnalysisOptions,
    private readonly cacheFolder?: string,
  ) {
    this.roots = this.host.memo(() => {
      // A folder inside a project, such as its `models`, stands for that project.
      const around = folders.flatMap((folder) => projectAround(folder, this.host) ?? []);
      return [...new Set([...findProjects(folders, this.host), ...around])].sort();
    });
  }

  projects(): readonly OpenProject[] {
    return (this.list ??= this.discover());
  }

  /** Takes on the project of a file that was opened from outside the folders. True if it is new. */
  adopt(file: string): boolean {
    if (this.folders.some((folder) => isWithin(folder, file)) || this.around(file).length > 0)
      return false;
    const root = projectAround(file, this.host);
    if (root === undefined || this.open.has(root)) return false;
    this.adopted.add(root);
    this.list = undefined;
    return true;
  }

  /** The projects that can be analysed. */
  usable(): OpenProject[] {
    return this.projects().filter(({ analysis }) => !analysis.project.fatalFault());
  }

  /** The nodes that a file defines. Of projects that share a package, one answers for each file. */
  nodesIn(file: string): OpenNode[] {
    for (const project of this.around(file)) {
      const nodes = project.analysis.project.nodesIn(file);
      if (nodes.length > 0) return nodes.map((node) => ({ ...project, node }));
    }
    return [];
  }

  /** The projects that may read a file, the one that holds it most closely first. */
  around(file: string): OpenProject[] {
    const closeness = ({ analysis: { project } }: OpenProject) =>
      isWithin(project.root, file) ? project.root.length : 0;
    return this.usable()
      .filter(({ analysis }) => analysis.project.folders().some((folder) => isWithin(folder, file)))
      .sort((a, b) => closeness(b) - closeness(a));
  }

  /** The checked nodes that a project answers for. */
  checkedIn(project: OpenProject): OpenNode[] {
    const alone = this.projects().length === 1;
    return project.analysis
      .checked()
      .filter(
        (node) => alone || (this.nodesIn(node.file)[0] ?? project).analysis === project.analysis,
      )
      .map((node) => ({ ...project, node }));
  }

  /** The checked nodes that can have findings in a file: their SQL or their YAML. */
  checkedAt(file: string): OpenNode[] {
    const described = /\.ya?ml$/.test(file)
      ? this.around(file).flatMap(({ analysis }) => analysis.project.describedIn(file))
      : [];
    const nodes = [
      ...this.nodesIn(file),
      ...described.flatMap(({ id, file: defined }) =>
        this.nodesIn(defined).filter(({ node }) => node.id === id),
      ),
    ];
    return [
      ...new Map(
        nodes.filter(({ node }) => node.own && hasSql(node)).map((each) => [each.node.id, each]),
      ).values(),
    ];
  }

  /** What an edit to a node's own file did to its contract. */
  changesOf({ analysis, findings, snapshot, node }: OpenNode): Finding[] {
    if (!snapshot.hasChanged(node.file)) return [];
    return findings.settle(node, contractChanges(node, analysis, snapshot.analysis()));
  }

  /** Says that files were written, made or removed; `changedFolders` were made or removed whole. */
  diskChanged(files: Iterable<string>, changedFolders: Iterable<string> = []): void {
    const projects = this.projects();
    const folders = [...changedFolders];
    // The snapshot must hear of a folder's files before what they held is forgotten.
    const inFolders =
      folders.length === 0
        ? []
        : this.host.saved.keys().filter((file) => folders.some((folder) => isWithin(folder, file)));
    const earlier = [...new Set([...files, ...inFolders])].map((file) => ({
      file,
      before: this.knownText(file),
      readers: this.around(file),
    }));
    for (const { file, before, readers } of earlier) {
      for (const { snapshot } of readers) snapshot.fileChanged(file, before);
      this.host.fileChanged(file);
    }
    for (const folder of folders) {
      this.host.folderChanged(folder);
      for (const { snapshot } of projects) snapshot.folderChanged(folder);
    }
    for (const { analysis, snapshot } of projects) {
      // News of the files that a checkout wrote may still be on its way, and is no edit.
      if (snapshot.followHead())
        for (const folder of analysis.project.folders()) this.host.folderChanged(folder);
      snapshot.save();
    }
    this.list = undefined;
  }

  /** What we last saw in a file: null if we saw that it was absent, undefined if we never looked. */
  private knownText(file: string): string | null | undefined {
    const { saved, list } = this.host;
    if (saved.isCurrent(file)) return saved(file)?.text ?? null;
    const folder = path.posix.dirname(file);
    const absent =
      list.isCurrent(folder) &&
      !list(folder).some(({ name }) => name === path.posix.basename(file));
    return absent ? null : undefined;
  }

  private discover(): OpenProject[] {
    const roots = [...new Set([...this.roots(undefined), ...this.adopted])];
    for (const root of this.open.keys()) if (!roots.includes(root)) this.open.delete(root);
    return roots.map((root) => {
      let project = this.open.get(root);
      if (!project) {
        const analysis = new Analysis(root, this.host, this.options);
        project = {
          analysis,
          findings: new Findings(analysis),
          snapshot: new Snapshot(root, this.options, this.cacheFolder),
        };
        this.open.set(root, project);
      }
      return project;
    });
  }
}
