import { isDeepStrictEqual } from 'node:util';
import { findProjects, projectAround } from '../project/discover';
import type { Named, Node } from '../project/node';
import { ancestry, isWithin } from '../project/paths';
import { Analysis, type AnalysisOptions } from './analysis';
import { disk, outermost } from './files/disk';
import { createDiskHost } from './files/disk-host';
import { Findings } from './findings/findings';
import { hasSql } from './model';
import { linkEarly, Snapshot } from './comparison/snapshot';
import { knownText, savedText, touchedFiles } from './files/touched-files';
import { Yardstick } from './comparison/yardstick';

export interface OpenProject {
  readonly analysis: Analysis;
  readonly findings: Findings;
  readonly snapshot: Snapshot;
  readonly yardstick: Yardstick;
}

export interface OpenNode extends OpenProject {
  readonly node: Node;
}

/** How long saved text stands in for the buffers at a time. Each swap makes later steps suspect. */
const AS_SAVED_MS = 6;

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
    linkEarly(this.host);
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
    return project.analysis
      .checked()
      .filter((node) => this.answersFor(project, node))
      .map((node) => ({ ...project, node }));
  }

  /** False for a node of a shared package that another project reports on. */
  answersFor(project: OpenProject, { file }: Named): boolean {
    const alone = this.projects().length === 1;
    return alone || (this.nodesIn(file)[0] ?? project).analysis === project.analysis;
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

  /**
   * Does work on the files as they are saved. The `open` buffers are back whenever it pauses. To
   * read them through the host would have each one analysed again after every pause.
   */
  *asSaved(
    work: Iterator<unknown>,
    open: ReadonlyMap<string, { readonly text: string }>,
  ): Generator<void> {
    const { host } = this;
    for (let done = false; !done;) {
      const unsaved = [...open].filter(([file]) => host.isUnsaved(file));
      const until = performance.now() + AS_SAVED_MS;
      for (const [file] of unsaved) host.setBuffer(file, host.saved(file)?.text);
      try {
        do done = work.next().done === true;
        while (!done && performance.now() < until);
      } finally {
        for (const [file, { text }] of unsaved) host.setBuffer(file, text);
      }
      yield;
    }
  }

  /** Says that files were written, made or removed; `changedFolders` were made or removed whole. */
  diskChanged(files: Iterable<string>, changedFolders: Iterable<string> = []): void {
    const projects = this.projects();
    // Each folder costs a look at every file, and `dbt deps` makes hundreds.
    const folders = outermost(changedFolders);
    // The snapshot must hear of each file before what it held is forgotten.
    const earlier = touchedFiles(this.host, [...files], folders).map((file) => ({
      file,
      before: knownText(this.host, file),
      readers: this.readersOf(file),
    }));
    for (const folder of folders) {
      this.host.folderChanged(folder);
      for (const { yardstick } of projects) yardstick.folderChanged(folder);
    }
    this.relist(earlier.map(({ file }) => file));
    for (const { file, before, readers } of earlier) {
      this.host.saved.forget(file);
      this.host.readStart.forget(file);
      // Read through the host, so that it knows what the next change replaces.
      const now = () => savedText(this.host, file);
      for (const { snapshot } of readers) snapshot.fileChanged(file, before, now);
      for (const { yardstick } of projects) yardstick.fileChanged(file);
    }
    for (const { analysis, snapshot } of projects) {
      // News of the files that a checkout wrote may still be on its way, and is no edit.
      if (snapshot.followHead())
        for (const folder of analysis.project.folders()) this.host.folderChanged(folder);
      snapshot.save();
    }
    this.list = undefined;
  }

  /** Only the folders whose entries differ: nearly every step rests on the project's listing. */
  private relist(files: readonly string[]): void {
    const { list } = this.host;
    for (const folder of new Set(files.flatMap((file) => ancestry(file)))) {
      if (list.isCurrent(folder) && !isDeepStrictEqual(list(folder), disk.list(folder)))
        list.forget(folder);
    }
  }

  /** A project whose `dbt_project.yml` is broken for now must still hear of its files. */
  private readersOf(file: string): OpenProject[] {
    const broken = this.projects().filter(
      ({ analysis: { project } }) => project.fatalFault() && isWithin(project.root, file),
    );
    return [...this.around(file), ...broken];
  }

  private discover(): OpenProject[] {
    const roots = [...new Set([...this.roots(undefined), ...this.adopted])];
    for (const root of this.open.keys()) if (!roots.includes(root)) this.open.delete(root);
    return roots.map((root) => {
      let project = this.open.get(root);
      if (!project) {
        const analysis = new Analysis(root, this.host, this.options);
        const snapshot = new Snapshot(root, this.options, this.cacheFolder);
        const yardstick = new Yardstick(analysis, snapshot);
        project = { analysis, findings: new Findings(analysis), snapshot, yardstick };
        this.open.set(root, project);
      }
      return project;
    });
  }
}
