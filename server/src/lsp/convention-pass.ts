import { append } from '../../../shared/src/grouped';
import type { Entry } from '../conventions/config/entries';
import type { Conventions } from '../conventions/conventions';
import { configFileOf, openConventions } from '../conventions/open';
import { firstOfItsKind, surveying, undecidedText } from '../conventions/survey';
import { projectFile } from '../project/layout';
import type { Finding, Findings } from '../workspace/findings/findings';
import { settingsFileOf } from '../workspace/findings/waivers';
import type { OpenProject, Workspace } from '../workspace/workspace';
import type { ProjectMistake } from './diagnostics';
import type { Publisher } from './publisher';

export interface ConventionDesk {
  readonly publisher: Publisher;
  /** How often files have changed on disk. */
  readonly diskChanges: number;
  recheck(): void;
  log(error: unknown): void;
}

interface Swept {
  readonly byFile: ReadonlyMap<string, readonly Finding[]>;
  /** Why an entry was not run on some resources, by `keyOf`. */
  readonly undecided: ReadonlyMap<string, string | undefined>;
}

/** Stands for a file, for the findings about the project as a whole. They wait for a save. */
const WHOLE_PROJECT = '';

/** Posts the findings of a team's conventions. They have one owner for each file. */
export class ConventionPass {
  private readonly opened = new WeakMap<Findings, Conventions>();
  /** As of the last sweep. Until there has been one, a check of the graph is too slow for typing. */
  private readonly swept = new WeakMap<Findings, Swept>();
  /** The count of changes on disk when each project was last loaded. */
  private readonly loadedAt = new WeakMap<Findings, number>();

  constructor(
    private readonly workspace: Workspace,
    private readonly desk: ConventionDesk,
  ) {}

  /** Starts on what the checks must wait for, and has the project swept again once it is there. */
  load({ findings }: OpenProject): void {
    const { diskChanges } = this.desk;
    if (this.loadedAt.get(findings) === diskChanges || !configFileOf(findings)) return;
    this.loadedAt.set(findings, diskChanges);
    const known = this.opened.get(findings);
    if (known && !known.ready().some(({ check }) => check.load !== undefined)) return;
    openConventions(findings, 'editor').then(
      (conventions) => {
        if (conventions) this.opened.set(findings, conventions);
        this.desk.recheck();
      },
      (error: unknown) => this.desk.log(error),
    );
  }

  /** Posts the findings in one file, from the buffers, and gives their owner. */
  *file(file: string, halfTyped: boolean): Generator<void, string | undefined> {
    const { publisher } = this.desk;
    const isSettings = (each: OpenProject) =>
      file === this.fileOf(each) || file === settingsFileOf(each.analysis.project);
    if (this.workspace.usable().some(isSettings)) {
      const mistakes = this.mistakes().filter((it) => it.file === file);
      for (const code of ['invalid_conventions', 'convention_not_run'] as const) {
        const now = mistakes.filter((it) => it.code === code);
        publisher.replaceMistakes(file, code, now);
      }
      return undefined;
    }
    const project = halfTyped ? undefined : this.projectAt(file);
    const found = project && (yield* this.in(file, project));
    if (!found) return undefined;
    publisher.board.post(ownerOf(project, file), project.analysis, found);
    return ownerOf(project, file);
  }

  /** Posts a project's findings, but for those that follow a buffer, and adds to `owners`. */
  *sweep(
    project: OpenProject,
    owners: Set<string>,
    isFollowed: (file: string, owner: string) => boolean,
  ): Generator<void> {
    const { analysis } = project;
    for (const [file, found] of yield* this.all(project)) {
      if ((this.projectAt(file) ?? project).analysis !== analysis) continue;
      const owner = ownerOf(project, file);
      owners.add(owner);
      if (!isFollowed(file, owner)) this.desk.publisher.board.post(owner, analysis, found);
      yield;
    }
  }

  /** What is wrong in the settings, and which entries are not run. Projects may share a file. */
  mistakes(): ProjectMistake[] {
    const all = this.workspace.usable().flatMap((project): ProjectMistake[] => {
      const faults = this.opened.get(project.findings)?.faults() ?? [];
      return [
        ...faults.map((fault) => ({ ...fault, code: 'invalid_conventions' as const })),
        ...this.notRun(project),
      ];
    });
    return [...new Map(all.map((each) => [JSON.stringify(each), each])).values()];
  }

  fileOf({ findings }: OpenProject): string | undefined {
    return this.opened.get(findings)?.file()?.file;
  }

  /** Of projects that share a file, one has its conventions shown there. */
  private projectAt(file: string): OpenProject | undefined {
    return this.workspace.around(file).find((each) => this.fileOf(each) !== undefined);
  }

  /** A project's findings, by file. */
  private *all({ findings }: OpenProject): Generator<void, Map<string, Finding[]>> {
    const byFile = new Map<string, Finding[]>();
    const conventions = this.opened.get(findings);
    if (!conventions?.file()) return byFile;
    yield* conventions.prepare();
    const { findings: found, tallies } = yield* surveying(conventions);
    for (const each of found)
      append(byFile, each.node.id.startsWith('project.') ? WHOLE_PROJECT : each.place.file, each);
    const undecided = new Map(tallies.map((tally) => [keyOf(tally.entry), undecidedText(tally)]));
    this.swept.set(findings, { byFile, undecided });
    return byFile;
  }

  /** Undefined for a file whose findings wait for a sweep, since they are of resources elsewhere. */
  private *in(
    file: string,
    { analysis, findings }: OpenProject,
  ): Generator<void, Finding[] | undefined> {
    const [swept, conventions] = [this.swept.get(findings), this.opened.get(findings)];
    const { root, resources } = analysis.project;
    if (!swept || !conventions?.file() || file === projectFile(root)) return undefined;
    const found: Finding[] = [];
    const own = resources.inFile(file);
    // A breach by a parent can be marked here too.
    const parents = own.flatMap((id) => resources.get(id)?.dependsOn.nodes ?? []);
    const marked = (swept.byFile.get(file) ?? []).map(({ node }) => node.id);
    for (const id of new Set([...own, ...parents, ...marked])) {
      found.push(...(conventions.inspect(id)?.findings ?? []));
      yield;
    }
    return found.filter(({ place }) => place.file === file).filter(firstOfItsKind());
  }

  private notRun({ findings }: OpenProject): ProjectMistake[] {
    const conventions = this.opened.get(findings);
    if (!conventions) return [];
    return conventions.config().entries.flatMap((entry) => {
      if (!entry.check && entry.isMistaken) return [];
      const lacks = conventions.lacks(entry);
      const message = lacks
        ? `Not run. ${lacks}`
        : this.swept.get(findings)?.undecided.get(keyOf(entry));
      const { file, ...span } = conventions.placeOf(entry);
      return message === undefined ? [] : { code: 'convention_not_run', file, span, message };
    });
  }
}

function ownerOf({ analysis }: OpenProject, file: string): string {
  return `${analysis.project.root} conventions ${file}`;
}

/** It outlasts most typing in the configuration. */
function keyOf({ name, path }: Entry): string {
  return [name, ...path].join();
}
