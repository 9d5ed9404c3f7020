import { projectFile } from '../project/layout';
import type { Fault, NodeId, YamlPath } from '../project/node';
import { inSteps } from '../project/resources/family';
import { BY_VALUE, single } from '../project/steps';
import type { Place } from '../text/span';
import type { Analysis } from '../workspace/analysis';
import type { Finding, Findings } from '../workspace/findings/findings';
import { checkCalled } from './catalogue';
import type { CheckContext, Purpose, Subject, WholeProject } from './check';
import { understand, type Config, type Entry, type ReadyEntry } from './config/entries';
import { placeIn, type ConfigFile } from './config/file';
import { statedArtifactsFolder } from './config/find';
import { misnamedChecks } from './config/misnamed';
import { raise, resultOf, type Result } from './inspection';

/** What the checks that concern one resource made of it. */
export interface Inspection {
  readonly subject: Subject;
  readonly findings: readonly Finding[];
  readonly results: readonly Result[];
}

/** A team's dbt-bouncer checks on one project. A resource is inspected again only when it must be. */
export class Conventions {
  readonly config: () => Config;
  readonly inspect: (id: NodeId) => Inspection | undefined;
  /** Why an entry can be run on nothing. */
  readonly lacks: (entry: Entry) => string | undefined;
  /** Where an entry names its check. */
  readonly placeOf: (entry: Entry) => Place;
  private readonly analysis: Analysis;
  private readonly context: () => CheckContext;

  /** `file` is a memoised step. For a baseline, it is that of the `present` project. */
  constructor(
    private readonly findings: Findings,
    readonly file: () => ConfigFile | undefined,
    present?: Analysis,
  ) {
    const { analysis } = findings;
    const { host, project } = analysis;
    this.analysis = analysis;
    this.config = single(host, () => {
      const found = file();
      return found ? understand(found) : { packageName: undefined, entries: [], complaints: [] };
    });
    this.context = single(host, () => {
      const found = file();
      return {
        ...{ analysis, present, resources: project.resources },
        packageName: this.config().packageName ?? project.name(),
        artifactsFolder: (found && statedArtifactsFolder(found)) ?? project.targetFolder(),
      };
    });
    const lacking = host.memo((name: string) => checkCalled(name)?.lacks?.(this.context()));
    this.lacks = (entry) => (entry.check ? lacking(entry.name) : entry.reason);
    const places = host.memo((index: number) => {
      return this.locate(this.config().entries[index]?.path ?? [], 'value');
    }, BY_VALUE);
    this.placeOf = (entry) => places(this.config().entries.indexOf(entry));
    this.inspect = host.memo((id: NodeId) => {
      const subject = this.subject(id);
      return subject && this.inspected(subject);
    });
    findings.conventions = (id) => this.inspect(id)?.findings ?? [];
  }

  ready(): ReadyEntry[] {
    return this.config().entries.filter((entry) => entry.check !== undefined);
  }

  /** Brings in what the checks cannot read for themselves. */
  async load(purpose: Purpose): Promise<void> {
    for (const { check, parameters } of this.ready())
      await check.load?.(parameters, this.context(), purpose);
  }

  /** Reads in small steps what the first check of the whole graph would read in one. */
  *prepare(): Generator<void> {
    const { resources } = this.context();
    yield* resources.prepare();
    yield* inSteps([...resources.ids('model'), ...this.subjects()], (id) => resources.get(id));
  }

  /** The checked package's resources of the kinds that are checked: all, or some and their tests. */
  subjects(only?: ReadonlySet<NodeId>): NodeId[] {
    const { resources, packageName } = this.context();
    const kinds = [...new Set(this.ready().flatMap(({ check }) => check.on))];
    const ids = kinds
      .filter((kind) => kind !== 'project')
      .flatMap((kind) => resources.ids(kind).filter((id) => id.split('.', 2)[1] === packageName));
    const parentsOfTest = (id: NodeId) =>
      /^(?:unit_)?test\./.test(id) ? (resources.get(id)?.dependsOn.nodes ?? []) : [];
    if (only) return ids.filter((id) => [id, ...parentsOfTest(id)].some((it) => only.has(it)));
    return kinds.includes('project') ? [...ids, this.wholeProject().id] : ids;
  }

  /** Applies this configuration to a baseline. */
  elsewhere(): (findings: Findings, id: NodeId) => readonly Finding[] {
    let other: Conventions | undefined;
    return (findings, id) =>
      (other ??= new Conventions(findings, this.file, this.analysis)).inspect(id)?.findings ?? [];
  }

  /** What is wrong in the configuration, and in what `grainline.yml` says of its checks. */
  faults(): Fault[] {
    const found = this.file();
    if (!found) return [];
    if (found.fault) return [found.fault];
    const { complaints, entries } = this.config();
    const own = complaints.map(({ at, part, message }) => {
      const { file, ...span } = this.locate(at.path, part);
      return { file, span, message };
    });
    return [...own, ...misnamedChecks(entries, this.analysis)];
  }

  private locate(path: YamlPath['path'], part: 'key' | 'value'): Place {
    const found = this.file();
    if (!found) throw new Error('there is no configuration');
    return placeIn(found, path, part, this.context().present ?? this.analysis);
  }

  private subject(id: NodeId): Subject | undefined {
    const { resources, packageName } = this.context();
    const found = id.startsWith('project.') ? this.wholeProject() : resources.get(id);
    return found?.packageName === packageName && found.kind !== 'analysis' ? found : undefined;
  }

  private wholeProject(): WholeProject {
    const { packageName: name } = this.context();
    const names = { id: `project.${name}`, name, label: name, packageName: name, fqn: [name] };
    const file = projectFile(this.analysis.project.root);
    return { ...names, kind: 'project', file, language: 'yaml', own: true };
  }

  private inspected(subject: Subject): Inspection {
    const results = this.ready()
      .filter((entry) => entry.check.on.includes(subject.kind) && this.lacks(entry) === undefined)
      .flatMap((entry) => resultOf(entry, subject, this.context()) ?? []);
    const raised = results.flatMap((result) => {
      if (result.status !== 'failed') return [];
      const asked = { entry: result.entry, askedAt: this.placeOf(result.entry) };
      return result.breaches.map((breach) => raise(breach, asked, subject, this.analysis));
    });
    return { subject, findings: this.findings.settle(subject, raised), results };
  }
}
