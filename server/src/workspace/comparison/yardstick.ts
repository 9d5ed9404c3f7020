import type { Analysis } from '../analysis';
import { openBaseline, type Baseline } from './baseline';
import { Comparison } from './comparison';
import { GitError, Repository } from '../history/repository';
import { hasSql } from '../model';
import type { Snapshot } from './snapshot';

/** What an open project is compared with: its snapshot, unless the user has named a baseline. */
export class Yardstick {
  private named: Baseline | undefined;

  constructor(
    private readonly present: Analysis,
    private readonly snapshot: Snapshot,
  ) {}

  /** The baseline's name; undefined for the snapshot. While there is one, comparing starts git. */
  get name(): string | undefined {
    return this.snapshot.ref;
  }

  get commit(): string | undefined {
    return this.named?.commit;
  }

  /** With no name, goes back to the snapshot. Throws a `BaselineError`, and then changes nothing. */
  choose(name: string | undefined): void {
    this.named = name === undefined ? undefined : openBaseline(this.present, name);
    this.snapshot.ref = name;
    this.snapshot.save();
  }

  /** Takes the saved files as the snapshot, and compares with that. */
  accept(): void {
    this.snapshot.retake();
    this.choose(undefined);
  }

  /** Undefined if nothing can differ. Throws a `BaselineError` if the named baseline is gone. */
  comparison(): Comparison | undefined {
    const { name, snapshot, present } = this;
    if (name === undefined)
      return snapshot.isCurrent() ? undefined : new Comparison(present, snapshot.analysis());
    if (this.named && this.hasMoved(this.named)) this.named = undefined;
    this.named ??= openBaseline(present, name);
    return new Comparison(present, this.named.analysis);
  }

  /** Reads, a node a step, what a comparison would otherwise read in one go as it starts. */
  *prepare({ present, baseline }: Comparison): Generator<void> {
    const isModel = (file: string) =>
      [present, baseline].every(({ project }) => project.nodesIn(file)[0]?.language === 'sql');
    for (const { file, kind } of present.project.nodes()) {
      if (kind !== 'seed') baseline.host.read(file);
      yield;
    }
    // A macro, a var or YAML can reach any model. An edit to a model reaches only its readers.
    if (!this.named && this.snapshot.changedFiles().every(isModel)) return;
    for (const node of baseline.project.nodes()) {
      for (const { project } of [baseline, present]) {
        yield;
        if (!project.node(node.id)) continue;
        project.parents(node.id);
        project.properties(node.id);
        if (hasSql(node)) project.render(node.id);
      }
    }
  }

  /** What a file held. Undefined if it was not there, or if the named baseline is not open. */
  textOf(file: string): string | undefined {
    if (this.name !== undefined) return this.named?.analysis.host.read(file)?.text;
    return this.snapshot.textOf(file);
  }

  hasChanged(file: string): boolean {
    if (!this.named) return this.snapshot.hasChanged(file);
    return this.textOf(file) !== this.present.host.saved(file)?.text;
  }

  /** A named baseline takes its settings and stored facts from the present files. */
  fileChanged(file: string): void {
    this.named?.analysis.host.fileChanged(file);
  }

  folderChanged(folder: string): void {
    this.snapshot.folderChanged(folder);
    this.named?.analysis.host.folderChanged(folder);
  }

  private hasMoved({ label, commit }: Baseline): boolean {
    if (commit === undefined) return false;
    try {
      return Repository.around(this.present.project.root).repository.commit(label) !== commit;
    } catch (error) {
      if (error instanceof GitError) return true;
      throw error;
    }
  }
}
