import { messageOf } from '../../../shared/src/message-of';
import type { Fault, Named, NodeId } from '../project/node';
import { projectFile } from '../project/layout';
import type { Resource } from '../project/resources/resource';
import { single } from '../project/steps';
import type { Place } from '../text/span';
import type { Analysis } from '../workspace/analysis';
import type { Finding, Findings } from '../workspace/findings';
import type { Raised } from '../workspace/raised';
import { checkCalled } from './catalogue';
import type { Breach, CheckContext, Purpose, Subject, WholeProject } from './check';
import { understand, type Config, type ReadyEntry } from './config/entries';
import { placeIn, type ConfigFile } from './config/file';
import { statedArtifactsFolder } from './config/find';
import { optsOut } from './opt-out';
import { homeOf, placeOf } from './places';
import { selectResources } from './selector';

/** What the checks that concern one resource made of it. */
export interface Inspection {
  readonly subject: Subject;
  readonly findings: readonly Finding[];
  readonly results: readonly Result[];
}

export type Result = { readonly entry: ReadyEntry } & (
  { readonly status: 'passed' | 'failed' } | { readonly status: 'not_run'; readonly reason: string }
);

/** A team's dbt-bouncer checks on one project. A resource is inspected again only when it must be. */
export class Conventions {
  readonly config: () => Config;
  readonly inspect: (id: NodeId) => Inspection | undefined;
  /** Why an entry can be run on nothing. */
  readonly lacks: (entry: ReadyEntry) => string | undefined;
  private readonly analysis: Analysis;
  private readonly context: () => CheckContext;
  private readonly selected: (selector: string) => ReadonlySet<NodeId>;

  /** `file` is a memoised step. It may be another analysis's, as when a baseline is checked. */
  constructor(
    private readonly findings: Findings,
    readonly file: () => ConfigFile | undefined,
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
        analysis,
        resources: project.resources,
        packageName: this.config().packageName ?? project.name(),
        artifactsFolder: (found && statedArtifactsFolder(found)) ?? project.targetFolder(),
      };
    });
    this.selected = host.memo((selector: string) => selectResources(selector, project.resources), {
      equal: (before, after) =>
        before.size === after.size && [...before].every((id) => after.has(id)),
    });
    const lacking = host.memo((name: string) => checkCalled(name)?.lacks?.(this.context()));
    this.lacks = ({ name }) => lacking(name);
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

  /** Every resource of a kind that some check concerns. */
  subjects(): NodeId[] {
    const { resources } = this.context();
    const kinds = new Set(this.ready().flatMap(({ check }) => check.on));
    return [...kinds].flatMap((kind) =>
      kind === 'project' ? this.wholeProject().id : resources.ids(kind),
    );
  }

  /** Applies this configuration to another state of the project, such as a baseline. */
  elsewhere(): (findings: Findings, id: NodeId) => readonly Finding[] {
    let other: Conventions | undefined;
    return (findings, id) =>
      (other ??= new Conventions(findings, this.file)).inspect(id)?.findings ?? [];
  }

  /** What is wrong in the configuration. */
  faults(): Fault[] {
    const found = this.file();
    if (!found) return [];
    if (found.fault) return [found.fault];
    return this.config().complaints.map(({ at, part, message }) => {
      const { file, ...span } = placeIn(found, at.path, part, this.analysis);
      return { file, span, message };
    });
  }

  private subject(id: NodeId): Subject | undefined {
    const { resources, packageName } = this.context();
    const whole = this.wholeProject();
    const found = id === whole.id ? whole : resources.get(id);
    return found?.packageName === packageName && found.kind !== 'analysis' ? found : undefined;
  }

  private wholeProject(): WholeProject {
    const { packageName: name } = this.context();
    const file = projectFile(this.analysis.project.root);
    const named: Named = {
      ...{ id: `project.${name}`, name, label: name, packageName: name, fqn: [name] },
      ...{ file, language: 'yaml', own: true },
    };
    return { ...named, kind: 'project' };
  }

  private inspected(subject: Subject): Inspection {
    const raised: Raised[] = [];
    const results = this.ready().flatMap((entry): Result[] => {
      if (!entry.check.on.includes(subject.kind) || this.lacks(entry) !== undefined) return [];
      try {
        if (subject.kind !== 'project' && !this.concerns(entry, subject)) return [];
        const outcomes = [...entry.check.check(subject, entry.parameters, this.context())];
        const breaches = outcomes.filter((each) => 'message' in each);
        // An opt-out may be in the YAML that could not be read.
        const unread = subject.kind === 'project' ? undefined : subject.doubts.properties;
        const reason = outcomes.find((each) => 'undecided' in each)?.undecided;
        if (breaches.length === 0)
          return [reason === undefined ? { entry, status: 'passed' } : notRun(entry, reason)];
        if (unread !== undefined) return [notRun(entry, unread)];
        raised.push(...breaches.map((breach) => this.raise(breach, entry, subject)));
        return [{ entry, status: 'failed' }];
      } catch (error) {
        return [notRun(entry, messageOf(error))];
      }
    });
    return { subject, findings: this.findings.settle(subject, raised), results };
  }

  private concerns(entry: ReadyEntry, resource: Resource): boolean {
    const { check, include, exclude, selector, materialization, language } = entry;
    const { id, path, kind, config } = resource;
    const isOther = (wanted: string | undefined, actual: unknown) =>
      kind === 'model' && wanted !== undefined && wanted !== actual;
    return (
      !isOther(materialization, config.materialized) &&
      !isOther(language, resource.language) &&
      (include.length === 0 || include.some((each) => each.matches(path))) &&
      !exclude.some((each) => each.matches(path)) &&
      !optsOut(resource, check) &&
      (selector === undefined || this.selected(selector).has(id))
    );
  }

  private raise(breach: Breach, entry: ReadyEntry, subject: Subject): Raised {
    const { analysis } = this;
    const { message, about = [], related = [], inYaml = false } = breach;
    const found = this.file();
    const rule: Place = found
      ? placeIn(found, entry.path, 'value', analysis)
      : { file: subject.file, start: 0, end: 0 };
    const at =
      (breach.at && placeOf(breach.at, analysis)) ??
      (subject.kind === 'project' ? rule : homeOf(subject, inYaml, analysis));
    const others = related.flatMap((each) => {
      const place = placeOf(each.at, analysis);
      return place ? [{ at: place, message: each.message }] : [];
    });
    const asked = { at: rule, message: entry.description?.trim() || 'The convention is set here.' };
    return {
      ...{ rule: entry.name, severity: entry.severity, at, message, evidence: message },
      // A test and its model, or a macro and an exposure, can share a label.
      about: [subject.kind, ...about],
      related: at === rule ? others : [...others, asked],
    };
  }
}

function notRun(entry: ReadyEntry, reason: string): Result {
  return { entry, status: 'not_run', reason };
}
