import { ancestry, isWithin, relativePath, resolvePath } from '../../project/paths';
import type { Analysis } from '../analysis';
import { analysedAs } from '../comparison/baseline';
import type { Files } from '../files/disk';
import { FileHost } from '../files/disk-host';
import { editsAlong, type Commit, type Edit } from './commits';
import { earlierFiles } from './earlier-files';
import type { Repository } from './repository';
import { LINK, SOURCE_FILE, SUBMODULE, Tree } from './tree';

/** Commits whose files are fetched by one git process. */
const CHUNK = 100;

/** One analysis that moves through history. A commit costs only what its edits disturb. */
export class Replay {
  readonly analysis: Analysis;
  private readonly tree: Tree;
  /** Files and folders that were reached through a link, and so are known by other paths. */
  private readonly linked = new Set<string>();

  /** `folder` is where the repository has the present project. */
  constructor(
    private readonly present: Analysis,
    private readonly repository: Repository,
    private readonly folder: string,
    private readonly start: string,
  ) {
    const tree = (this.tree = new Tree(repository, start));
    const noted = (path: string) => {
      const real = tree.realPath(path);
      if (real !== undefined && real !== path) this.linked.add(real);
      return path;
    };
    const files: Files = {
      read: (file) => tree.read(noted(file)),
      readStart: (file) => tree.readStart(noted(file)),
      list: (each) => tree.list(noted(each)),
    };
    const host = new FileHost(earlierFiles(present, files, folder));
    this.analysis = analysedAs(present, host, { ...present.options, manifest: undefined });
  }

  /** Brings the analysis to each commit in turn. */
  *through(commits: readonly Commit[]): Generator<Commit> {
    const folders = this.present.project.folders();
    const isRead = ({ file }: Edit) =>
      SOURCE_FILE.test(file) && folders.some((folder) => isWithin(folder, this.shown(file)));
    for (let index = 0; index < commits.length; index += CHUNK) {
      const chunk = commits.slice(index, index + CHUNK);
      const edits = editsAlong(this.repository, commits[index - 1]?.id ?? this.start, chunk);
      const wanted = [...edits.values()].flat().filter(isRead);
      this.tree.blobs.load(wanted.flatMap(({ after }) => after?.id ?? []));
      for (const commit of chunk) {
        this.apply(edits.get(commit.id) ?? []);
        yield commit;
      }
      for (const { before } of wanted) if (before) this.tree.blobs.forget(before.id);
    }
  }

  private apply(edits: readonly Edit[]): void {
    const { host, project } = this.analysis;
    for (const { file, after } of edits) {
      this.tree.set(file, after);
      host.fileChanged(this.shown(file));
    }
    const reachesFurther = ({ file, before, after }: Edit) =>
      [before, after].some((entry) => entry?.mode === LINK || entry?.mode === SUBMODULE) ||
      ancestry(file).some((path) => this.linked.has(path));
    if (edits.some(reachesFurther)) host.folderChanged(ancestry(project.root).at(-1) ?? '/');
  }

  private shown(file: string): string {
    return resolvePath(this.present.project.root, relativePath(this.folder, file));
  }
}
