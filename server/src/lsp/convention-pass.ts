import { append } from '../../../shared/src/grouped';
import type { Conventions } from '../conventions/conventions';
import { configFileOf, openConventions } from '../conventions/open';
import { projectFile } from '../project/layout';
import type { Finding, Findings } from '../workspace/findings';
import type { OpenProject } from '../workspace/workspace';
import type { ProjectMistake } from './diagnostics';

export interface LoadingDesk {
  /** How often files have changed on disk. */
  readonly diskChanges: number;
  recheck(): void;
  log(error: unknown): void;
}

/** Gives the passes the findings of a team's conventions. They have one owner for each file. */
export class ConventionPass {
  private readonly opened = new WeakMap<Findings, Conventions>();
  /** As of the last sweep. Until there has been one, a check of the graph is too slow for typing. */
  private readonly swept = new WeakMap<Findings, ReadonlyMap<string, readonly Finding[]>>();
  /** The count of changes on disk when each project was last loaded. */
  private readonly loadedAt = new WeakMap<Findings, number>();

  constructor(private readonly desk: LoadingDesk) {}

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

  /** A project's findings, by file. */
  *all({ analysis, findings }: OpenProject): Generator<void, Map<string, Finding[]>> {
    const byFile = new Map<string, Finding[]>();
    const conventions = this.opened.get(findings);
    if (!conventions?.file()) return byFile;
    yield* analysis.project.resources.prepare();
    for (const id of conventions.subjects()) {
      for (const each of conventions.inspect(id)?.findings ?? [])
        append(byFile, each.place.file, each);
      yield;
    }
    this.swept.set(findings, byFile);
    return new Map([...byFile].map(([file, found]) => [file, distinct(found)]));
  }

  /** Undefined for a file whose findings wait for a sweep, since they are of resources elsewhere. */
  *in(file: string, { analysis, findings }: OpenProject): Generator<void, Finding[] | undefined> {
    const swept = this.swept.get(findings);
    const conventions = swept && this.opened.get(findings);
    const config = conventions?.file()?.file;
    const { root, resources } = analysis.project;
    if (!conventions || [undefined, file].includes(config) || file === projectFile(root)) return;
    const found: Finding[] = [];
    const own = resources.inFile(file);
    // A breach by a parent, or by the project, can be marked here too.
    const parents = own.flatMap((id) => resources.get(id)?.dependsOn.nodes ?? []);
    const marked = (swept.get(file) ?? []).map(({ node }) => node.id);
    for (const id of new Set([...own, ...parents, ...marked])) {
      found.push(...(conventions.inspect(id)?.findings ?? []));
      yield;
    }
    return distinct(found.filter(({ place }) => place.file === file));
  }

  mistakes({ findings }: OpenProject): ProjectMistake[] {
    const faults = this.opened.get(findings)?.faults() ?? [];
    return faults.map((fault) => ({ ...fault, code: 'invalid_conventions' }));
  }

  fileOf({ findings }: OpenProject): string | undefined {
    return this.opened.get(findings)?.file()?.file;
  }

  ownerOf({ analysis }: OpenProject, file: string): string {
    return `${analysis.project.root} conventions ${file}`;
  }
}

/** What a source's entry lacks, each of its tables lacks. One squiggle says it. */
function distinct(found: readonly Finding[]): Finding[] {
  const keyOf = ({ rule, place, message }: Finding) => `${rule} ${place.start} ${message}`;
  return [...new Map(found.map((each) => [keyOf(each), each])).values()];
}
