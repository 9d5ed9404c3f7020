import { counted } from '../../../../shared/src/counted';
import { messageOf } from '../../../../shared/src/message-of';
import { Scheduler, type Work } from '../../lsp/scheduler';
import { Watcher } from '../../lsp/watcher';
import type { Node } from '../../project/node';
import type { AnalysisOptions } from '../../workspace/analysis';
import { BaselineError } from '../../workspace/comparison/baseline';
import { ChangeTracker } from '../../workspace/comparison/change-tracker';
import type { Comparison, ModelChange } from '../../workspace/comparison/comparison';
import { Workspace, type OpenProject } from '../../workspace/workspace';
import { Refusal } from '../exit';
import { faultText, gapText } from '../open';
import { print, warn } from '../terminal';
import { eventLines, eventText, type WatchEvent } from './watch-events';

interface WatchOptions {
  readonly baseline?: string;
  readonly select?: string;
  readonly format: string;
}

/** One project, compared after each write as the editor compares it after each save. */
export class Watch {
  private readonly workspace: Workspace;
  private readonly scheduler = new Scheduler((error) => this.failed(error));
  private readonly watcher = new Watcher({
    changed: (files, folders) => {
      this.workspace.diskChanged(files, folders);
      this.scheduler.later(this.pass());
    },
    failed: (error) => this.warnOf([`some files cannot be watched: ${messageOf(error)}`]),
  });
  private tracker = new ChangeTracker();
  private printed = new Map<string, ModelChange>();
  private warned: readonly string[] = [];
  /** Changes when the baseline does, as when HEAD moves. Undefined until the first pass ends. */
  private against: string | undefined;
  private end: (error?: Error) => void = () => undefined;

  constructor(
    private readonly root: string,
    options: AnalysisOptions,
    private readonly flags: WatchOptions,
  ) {
    // With no cache, the snapshot is this run's own, and the editor's is left alone.
    this.workspace = new Workspace([root], { ...options, rules: [] });
  }

  /** Resolves once it is stopped. */
  async run(): Promise<void> {
    try {
      this.project()?.yardstick.choose(this.flags.baseline);
      await new Promise<void>((resolve, reject) => {
        this.end = (error) => (error ? reject(error) : resolve());
        this.scheduler.later(this.pass());
      });
    } catch (error) {
      throw error instanceof BaselineError ? new Refusal(error.message) : error;
    } finally {
      this.scheduler.cancel();
      await this.watcher.close();
    }
  }

  stop(): void {
    this.end();
  }

  private project(): OpenProject | undefined {
    return this.workspace.projects().find(({ analysis }) => analysis.project.root === this.root);
  }

  private *pass(): Work {
    const project = this.project();
    // Checkouts and editors can remove it for a moment, so the watching goes on.
    if (!project) {
      this.warnOf(['dbt_project.yml is gone.']);
      return;
    }
    const { analysis, snapshot, yardstick } = project;
    this.watcher.follow([project]);
    const fatal = analysis.project.fatalFault();
    if (fatal) {
      this.warnOf([faultText(analysis, fatal)]);
      return;
    }
    // The snapshot can hold only what has been read before it is written.
    for (const { id } of analysis.project.nodes()) yield* analysis.prepare(id);
    analysis.project.faults();

    // A project that was gone for a moment comes back with none.
    if (yardstick.name !== this.flags.baseline) yardstick.choose(this.flags.baseline);
    const comparison = yardstick.comparison();
    const against = yardstick.name === undefined ? String(snapshot.takenAt) : yardstick.name;
    if (this.against === undefined) {
      const models = analysis.checked().filter(({ kind }) => kind === 'model');
      const what = yardstick.name ?? 'the files as they are now';
      warn(`comparing ${counted(models.length, 'model')} with ${what}. Ctrl-C stops.`);
    } else if (against !== this.against) {
      if (this.printed.size > 0) this.report(project, { retaken: true, changed: [], undone: [] });
      [this.tracker, this.printed] = [new ChangeTracker(), new Map<string, ModelChange>()];
    }
    this.against = against;
    yield* this.tracker.update(comparison, this.selection(comparison));
    this.reportNews(project);
  }

  /** A model that is gone is selected as the baseline has it. */
  private selection(comparison: Comparison | undefined): (node: Node) => boolean {
    const { select } = this.flags;
    if (select === undefined || !comparison) return () => true;
    const sides = [comparison.present, comparison.baseline].map(({ project }) =>
      project.select(select),
    );
    return ({ id }) => sides.some((picked) => 'nodes' in picked && picked.nodes.has(id));
  }

  private reportNews(project: OpenProject): void {
    const { analysis } = project;
    const subject = ({ node, kind, column }: ModelChange) =>
      JSON.stringify([node.id, kind, column]);
    const key = (change: ModelChange) => `${subject(change)} ${change.level} ${change.message}`;
    const now = new Map(this.tracker.changes().map((change) => [key(change), change]));
    const changed = [...now.values()].filter((change) => !this.printed.has(key(change)));
    // A grain that moves a second time has not moved back.
    const replaced = new Set(changed.map(subject));
    const undone = [...this.printed.values()].filter(
      (change) => !now.has(key(change)) && !replaced.has(subject(change)),
    );
    this.printed = now;
    if (changed.length + undone.length > 0)
      this.report(project, { retaken: false, changed, undone });
    this.warnOf(
      this.tracker.gaps
        .filter(({ file }) => project.yardstick.hasChanged(file))
        .map((gap) => `not compared: ${gapText(analysis, gap)}`),
    );
  }

  private report(project: OpenProject, news: Omit<WatchEvent, 'at' | 'standing'>): void {
    const event = { ...news, at: new Date(), standing: news.retaken ? [] : this.tracker.changes() };
    print((this.flags.format === 'json' ? eventLines : eventText)(project.analysis, event));
  }

  /** Each is said once for as long as it holds. */
  private warnOf(messages: readonly string[]): void {
    for (const message of messages) if (!this.warned.includes(message)) warn(message);
    this.warned = messages;
  }

  private failed(error: unknown): void {
    if (error instanceof BaselineError) this.warnOf([error.message]);
    else this.end(error instanceof Error ? error : new Error(String(error)));
  }
}
