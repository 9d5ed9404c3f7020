import { posix } from 'node:path';
import { findProjects, projectAround } from '../project/discover';
import type { Node } from '../project/node';
import { isWithin, relativePath } from '../project/paths';
import { didYouMean } from '../text/nearest';
import type { Place } from '../text/span';
import { Witnesses } from '../witness/show/witnesses';
import { Analysis, type AnalysisOptions } from '../workspace/analysis';
import { analysedAs, BaselineError, openBaseline } from '../workspace/comparison/baseline';
import { Comparison } from '../workspace/comparison/comparison';
import { canonicalPath } from '../workspace/files/disk';
import { FileHost } from '../workspace/files/disk-host';
import { Findings } from '../workspace/findings/findings';
import { earlierMeaning } from '../workspace/history/earlier-files';
import { ToolError } from './answer';
import { frozenFiles } from './frozen-files';
import { PolledDisk } from './polled-disk';

export interface ServedProject {
  readonly analysis: Analysis;
  readonly findings: Findings;
  baseline: { readonly analysis: Analysis; readonly label: string };
}

/** The projects in or around one folder, each with the baseline that it is compared with. */
export class Session {
  readonly witnesses = new Witnesses();
  private readonly disk = new PolledDisk();
  private readonly host = new FileHost(this.disk);
  private readonly open = new Map<string, ServedProject>();
  private readonly roots: (key: undefined) => readonly string[];

  constructor(
    readonly folder: string,
    private readonly options: AnalysisOptions,
  ) {
    this.roots = this.host.memo(() => {
      const around = projectAround(folder, this.host) ?? [];
      return [...new Set([around, findProjects([folder], this.host)].flat())];
    });
    this.discover('the state when this server started');
  }

  /** Catches up with the disk. Every call starts with it. */
  refresh(): void {
    const { files, folders } = this.disk.takeChanged();
    // A baseline takes settings and installed packages from the present.
    const baselines = [...this.open.values()].map(({ baseline }) => baseline.analysis.host);
    for (const host of [this.host, ...baselines]) {
      for (const file of files) {
        host.saved.forget(file);
        host.readStart.forget(file);
      }
      for (const folder of folders) host.list.forget(folder);
    }
    this.discover('the state when the project was first seen');
  }

  /** All of them, or the one that has this name or folder. */
  projects(name?: string): ServedProject[] {
    const all = [...this.open.values()];
    if (all.length === 0)
      throw new ToolError(
        `No dbt_project.yml in ${this.folder}, above it or below it. Start the server as \`grainline mcp DIR\`.`,
      );
    if (name === undefined) return all;
    const folder = this.resolve(name);
    const named = all.filter(
      ({ analysis: { project } }) => project.root === folder || project.name() === name,
    );
    if (named.length > 0) return named;
    const names = all.map((each) => this.nameOf(each));
    throw new ToolError(`No project is named "${name}".${didYouMean(name, names)}`);
  }

  /** Makes the present state the baseline, or a git ref. If one project cannot, none does. */
  rebase(projects: readonly ServedProject[], ref: string | undefined): void {
    const opened = projects.map((project) => {
      const { analysis } = project;
      if (ref === undefined) return { project, baseline: frozen(analysis, 'the last rebase') };
      try {
        const { commit, ...baseline } = openBaseline(analysis, ref, { findings: true });
        const label = commit === undefined ? ref : `${ref} (${commit.slice(0, 8)})`;
        return { project, baseline: { analysis: baseline.analysis, label } };
      } catch (error) {
        throw error instanceof BaselineError
          ? new ToolError(`Not rebased: ${error.message}`)
          : error;
      }
    });
    for (const { project, baseline } of opened) project.baseline = baseline;
  }

  /** Undefined if the baseline's own `dbt_project.yml` is broken. */
  comparison({ analysis, baseline }: ServedProject): Comparison | undefined {
    if (baseline.analysis.project.fatalFault()) return undefined;
    return new Comparison(analysis, baseline.analysis);
  }

  /** Of the projects that share a local package, the one that holds a node most closely. */
  closest<Each extends { project: ServedProject; node: Node }>(shared: readonly Each[]): Each[] {
    const closeness = ({ project: { analysis }, node }: Each) =>
      isWithin(analysis.project.root, node.file) && node.own ? analysis.project.root.length : 0;
    const best = new Map<string, Each>();
    for (const each of shared) {
      const key = `${each.node.file}\n${each.node.id}`;
      const other = best.get(key);
      if (!other || closeness(each) > closeness(other)) best.set(key, each);
    }
    return [...best.values()];
  }

  /** What the `project` argument takes. */
  nameOf({ analysis: { project } }: ServedProject): string {
    return isWithin(project.root, this.folder) ? project.name() : this.pathOf(project.root);
  }

  resolve(path: string): string {
    return canonicalPath(
      posix.isAbsolute(path) || /^\w:/.test(path) ? path : `${this.folder}/${path}`,
    );
  }

  pathOf(file: string): string {
    return relativePath(this.folder, file) || '.';
  }

  /** "models/orders.sql:12". */
  where({ lines }: Analysis, { file, start }: Pick<Place, 'file'> & Partial<Place>): string {
    return this.pathOf(file) + (start === undefined ? '' : `:${lines(file).lineAt(start) + 1}`);
  }

  private discover(label: string): void {
    const roots = this.roots(undefined);
    for (const root of this.open.keys()) if (!roots.includes(root)) this.open.delete(root);
    for (const root of roots.filter((each) => !this.open.has(each))) {
      const analysis = new Analysis(root, this.host, this.options);
      const baseline = frozen(analysis, label);
      this.open.set(root, { analysis, findings: new Findings(analysis), baseline });
    }
  }
}

function frozen(present: Analysis, label: string): ServedProject['baseline'] {
  const files = earlierMeaning(present, frozenFiles(present), present.project.root);
  return { analysis: analysedAs(present, new FileHost(files), present.options), label };
}
