import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../../shared/src/message-of';
import { contractOf, type Contract } from '../contracts/contract';
import { typeText } from '../facts/data-types';
import type { Site } from '../facts/evidence';
import type { Parent, Summary } from '../facts/facts';
import { withCounts } from '../facts/observed';
import { dig, sameData } from '../project/data';
import type { Node, NodeId } from '../project/node';
import { openProject } from '../project/open';
import type { Project, ProjectOptions } from '../project/project';
import type { KnownColumns } from '../project/rendering';
import { RULES } from '../rules/catalogue';
import type { Rule } from '../rules/rule';
import { Lines } from '../text/lines';
import type { Place } from '../text/span';
import { derivedColumnsTest } from './findings/derived-columns';
import { digestOf, renderedSpan, unreadDigest, type Digest } from './digest';
import type { FileHost } from './files/disk-host';
import { Graph } from './graph';
import { KeptPlans } from './kept-plans';
import type { Step } from './files/memo';
import { BLANK, declaredSummary, hasSql, readModel, type Gap, type ReadModel } from './model';
import { Observations } from './observed/observed';
import { Uncounted } from './observed/observed-aside';
import { countedKeysOf } from './observed/observed-keys';
import { check } from './findings/raised';

export type AnalysisOptions = Omit<ProjectOptions, 'columnsOf'> & {
  /** Default: all. A baseline needs none. */
  readonly rules?: readonly Rule[];
  /** dbt-bouncer's configuration, as a flag names it, and as its environment variable does. */
  readonly conventionsFile?: string | undefined;
  readonly bouncerFile?: string | undefined;
};

/** One project, and what is known of each of its nodes. Everything is worked out on demand. */
export class Analysis {
  readonly project: Project;
  readonly graph: Graph;
  readonly observations: Observations;
  readonly lines: (file: string) => Lines;
  readonly hasDerivedColumns: (id: NodeId) => boolean;
  private readonly digests: Step<NodeId, Digest>;
  private readonly summaries: Step<NodeId, Summary | undefined>;
  private readonly contracts: (id: NodeId) => Contract | undefined;
  private readonly rules: (key: undefined) => readonly Rule[];
  private readonly uncounted: Uncounted;
  private readonly lastGood = new Map<NodeId, Summary>();
  private readonly plans = new KeptPlans();

  constructor(
    root: string,
    readonly host: FileHost,
    readonly options: AnalysisOptions,
  ) {
    const columns = host.memo((id: NodeId) => knownColumns(this.summaries(id)), {
      equal: sameData,
      reentered: () => undefined,
    });
    this.project = openProject(root, host, { ...options, columnsOf: columns });
    this.graph = new Graph(this.project, host);
    this.observations = new Observations(this.project, host);
    this.uncounted = new Uncounted(this.project, host, this.observations, this.parent);
    this.hasDerivedColumns = derivedColumnsTest(this.project, this.parent, host);
    this.lines = host.memo(
      (file: string) => new Lines(host.read(file)?.text ?? this.textInManifest(file)),
    );
    this.rules = host.memo(() => activeRules(options.rules ?? RULES, this.project), {
      equal: isDeepStrictEqual,
    });
    this.digests = host.memo((id) => this.analyse(id), {
      reentered: () => unreadDigest(undefined),
    });
    this.contracts = host.memo((id: NodeId) => this.drawUp(id));
    this.summaries = host.memo((id) => this.summarise(id), {
      equal: sameData,
      reentered: () => undefined,
    });
  }

  /** The models and snapshots that findings are reported on. */
  checked(): Node[] {
    return this.project.nodes().filter((node) => node.own && hasSql(node));
  }

  /** Whether a rule is run on the project's models. */
  runs(rule: string): boolean {
    return this.rules(undefined).some(({ name }) => name === rule);
  }

  digest(id: NodeId): Digest {
    this.finish(id);
    return this.digests(id);
  }

  /** What children see. For an unread node, it is what YAML says. */
  summary(id: NodeId): Summary | undefined {
    this.finish(id);
    return this.summaries(id);
  }

  /** A node's plan and the facts of each part of it. */
  model(id: NodeId): ReadModel | undefined {
    const digest = this.digest(id);
    const kept = this.plans.find(id, digest);
    if (kept) return kept;
    const node = digest.summary && this.project.node(id);
    const model = node && this.read(node);
    if (!model || 'reason' in model) return undefined;
    this.plans.keep({ id, digest, model }, this.isOpen(node));
    return model;
  }

  /** Undefined if the node is unread. Only a comparison asks, so a check pays nothing for it. */
  contract(id: NodeId): Contract | undefined {
    this.finish(id);
    return this.contracts(id);
  }

  /**
   * Analyses what a node needs, one node a step, so that a caller can do other work between. The
   * contract of a node that is to be `compared` is drawn up while its plan is at hand.
   */
  *prepare(id: NodeId, compared?: ReadonlySet<NodeId>): Generator<void> {
    for (const each of this.graph.parentsFirst(id, (node) => this.summaries.isCurrent(node))) {
      this.summaries(each);
      yield;
      if (!compared?.has(each) || this.plans.latest?.id !== each) continue;
      this.contracts(each);
      yield;
    }
  }

  /** Where a site is now. For a part of the SQL that is gone, the start of its node. */
  locate(site: Site): Place | undefined {
    if (site.kind === 'yaml') return this.project.locate(site.at);
    const node = this.project.node(site.node);
    return (node && this.locateIn(node, site)) ?? this.placeOf(site.node);
  }

  /** The start of a node's definition. */
  placeOf(id: NodeId): Place | undefined {
    const node = this.project.node(id);
    const at = node?.language === 'yaml' ? this.project.properties(id).at : undefined;
    return (at && this.project.locate(at)) ?? (node && { file: node.file, start: 0, end: 0 });
  }

  readonly parent = (id: NodeId): Parent | undefined => {
    const node = this.project.node(id);
    const summary = node && this.summaries(id);
    return (
      summary && { label: node.label, raw: node.kind === 'source' || node.kind === 'seed', summary }
    );
  };

  // Parents first and in a loop, so that a deep DAG does not become a deep recursion.
  private finish(id: NodeId): void {
    if (!this.summaries.isCurrent(id)) this.host.memos.untracked(() => [...this.prepare(id)]);
  }

  private analyse(id: NodeId): Digest {
    const { project } = this;
    const node = project.node(id);
    if (!node || !hasSql(node)) return unreadDigest(undefined);
    const cycle = this.graph.cycleThrough(id)?.flatMap((each) => project.node(each) ?? []);
    if (cycle) {
      const reason = `its refs form a cycle: ${[...cycle, node].map(({ label }) => label).join(' → ')}`;
      const next = (cycle[1] ?? node).id;
      const call = project
        .render(id)
        .branches?.[0].calls.find((each) => each.kind === 'reference' && each.node === next);
      return { ...unreadDigest({ reason, span: call?.span }), cycle };
    }
    // Or else each collection on the way would copy the last plan too.
    this.plans.latest = undefined;
    try {
      const model = this.read(node);
      if (model === BLANK) return { ...unreadDigest(undefined), status: 'read' };
      if ('reason' in model) return unreadDigest(model);
      const rules = node.own ? this.rules(undefined) : [];
      const digest = digestOf(node, model, check(node, model, rules, this));
      // A comparison asks for the plan of what it has just analysed.
      this.plans.latest = { id, digest, model };
      if (this.isOpen(node)) this.plans.keep(this.plans.latest, true);
      return digest;
    } catch (error) {
      const overflow = error instanceof RangeError && error.message.includes('call stack');
      return unreadDigest({
        reason: overflow ? 'the query is nested too deeply' : `internal error: ${messageOf(error)}`,
      });
    }
  }

  private read(node: Node): ReadModel | Gap {
    return readModel(node, this.project, this.parent, countedKeysOf(node, this.observations));
  }

  private drawUp(id: NodeId): Contract | undefined {
    const counted = this.model(id);
    const model = counted && (this.uncounted.model(id) ?? counted);
    const enforced = dig(this.project.config(id), 'contract', 'enforced') === true;
    const promised = this.project.properties(id).columns.map(({ name }) => name);
    return model && contractOf(id, model, enforced ? promised : undefined);
  }

  private summarise(id: NodeId): Summary | undefined {
    const node = this.project.node(id);
    if (!node) return undefined;
    const summary = hasSql(node) ? this.digests(id).summary : undefined;
    if (summary) this.lastGood.set(id, summary);
    // Someone is still typing, so the children should not notice.
    const kept = !summary && this.host.isOpen(node.file) ? this.lastGood.get(id) : undefined;
    return (
      summary ??
      kept ??
      withCounts(declaredSummary(node, this.project), countedKeysOf(node, this.observations))
    );
  }

  /** Unlike `host.isOpen`, this makes no step depend on the answer. */
  private isOpen({ file }: Node): boolean {
    return this.host.openFiles().includes(file);
  }

  private locateIn(node: Node, site: Exclude<Site, { kind: 'yaml' }>): Place | undefined {
    const branches = hasSql(node) ? this.project.render(node.id).branches : undefined;
    if (site.kind === 'config') {
      const { key } = site;
      if (key === undefined) return undefined;
      const calls = branches?.[0].calls.filter((call) => call.kind === 'config') ?? [];
      const inSql = calls.map((call) => call.arguments.get(key)).findLast(Boolean);
      const at = inSql ? undefined : this.project.configAt(node.id, key);
      const span = inSql ?? calls[0]?.span;
      return (
        (at && this.project.locate(at)) ??
        (span && { file: node.file, start: span.start, end: span.end })
      );
    }
    const span = node.language === 'sql' ? renderedSpan(this.digest(node.id), site) : undefined;
    const branch = branches?.find(({ name }) => name === site.branch);
    return span && branch && { file: node.file, ...branch.map.toSource(span) };
  }

  private textInManifest(file: string): string {
    const [node] = this.project.nodesIn(file);
    return (node && this.project.text(node.id)) ?? '';
  }
}

function knownColumns(summary: Summary | undefined): KnownColumns | undefined {
  if (!summary) return undefined;
  const columns = summary.columns.map(({ name, type }) => ({
    name,
    ...(type && { dataType: typeText(type) }),
  }));
  return { columns, complete: !summary.open };
}

function activeRules(rules: readonly Rule[], project: Project): readonly Rule[] {
  if (rules.length === 0) return rules;
  const settings = project.settings().rules;
  return rules.filter(({ name, severity }) => {
    const setting = settings[name];
    if (setting?.severity === 'off') return severity !== 'off' && setting.select !== undefined;
    return severity !== 'off' || setting?.severity !== undefined;
  });
}
