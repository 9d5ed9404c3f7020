import type { Site } from '../../facts/evidence';
import type { Fault, Named, Node, NodeId } from '../../project/node';
import { settingsNames } from '../../project/node-settings';
import { needsPublication, RULES } from '../../rules/catalogue';
import { migrationBreaksReader } from '../../rules/contracts/migration-breaks-reader';
import { missingColumn } from '../../rules/contracts/missing-column';
import { isConvention } from '../../../../shared/src/convention-names';
import { keyStoppedHolding } from '../../rules/grain/key-stopped-holding';
import { silencer, type Directive } from '../../rules/noqa';
import type { Severity } from '../../rules/rule';
import type { VerdictRecord } from '../../store/verdicts';
import type { Place } from '../../text/span';
import type { Analysis } from '../analysis';
import { isWanted, nodeFaults, wholeProjectFaults } from '../contract-checks/faults';
import { actingOn, type Acting } from '../judged/acting';
import { claimsFaults } from '../judged/claims/save';
import { judgedMark } from '../judged/facts';
import { gateOf } from '../judged/gate';
import { judgedIn } from '../judged/judged';
import { judgedRaises } from '../judged/raising';
import type { Step } from '../files/memo';
import { checkMigrations } from '../migrations/check';
import { directivesInFile } from './noqa-comments';
import { brokenKeysOf } from '../observed/observed-keys';
import { raisedOn } from '../practices/breaches';
import { isPractice } from '../practices/wanted';
import type { Raised } from './raised';
import { attempt } from './rule-failures';
import { shortHash } from '../short-hash';
import { staleSuppressions, type Audit } from './stale-suppressions';
import type { Verdicts } from './verdicts';
import { hasExpired } from './waivers';

export interface Finding {
  /** Survives reformatting and moved lines. */
  readonly id: string;
  readonly rule: string;
  readonly severity: Severity;
  readonly node: Named;
  readonly place: Place;
  readonly message: string;
  /** The names that tell it from the rule's other findings in the model. */
  readonly about?: readonly string[];
  readonly related: readonly { readonly place: Place; readonly message: string }[];
  /** A hash of what it rests on. A verdict lapses when this changes. */
  readonly evidence: string;
  /** As the rule gave them. `fixesOf` gives those that can be made. */
  readonly fixes?: Raised['fixes'];
  readonly verdict?: VerdictRecord | undefined;
  readonly suppressedBy?: Suppression | undefined;
  /** If it rests on a judgment. Its id and evidence are then that judgment's subject and state. */
  readonly judged?: JudgedBasis | undefined;
  /** It has real exceptions, and so never counts toward an exit code. */
  readonly advisory?: boolean;
}

export interface JudgedBasis extends Omit<Acting, 'severity'> {
  readonly family: string;
  readonly probability: number;
  /** The option that the judging model chose. */
  readonly answer: string;
}

/** Whether its severity counts toward an exit code. A judged finding must earn that. */
export function canFail({ judged, advisory }: Finding): boolean {
  return judged ? judged.action === 'fail' : !advisory;
}

export interface Suppression {
  readonly kind: 'noqa' | 'waiver' | 'verdict';
  readonly reason?: string | undefined;
}

/** Each node's findings, with the project's severities, suppressions and verdicts applied. */
export class Findings {
  readonly verdicts: Verdicts;
  readonly of: Step<NodeId, readonly Finding[]>;
  /** A node's share of the findings that read the whole project, baseline and migrations aside. */
  readonly late: (id: NodeId) => readonly Finding[];
  /** A later layer's findings on one resource, once that layer has been opened. */
  conventions: ((id: NodeId) => readonly Finding[]) | undefined;
  private readonly selected: (selector: string) => ReadonlySet<NodeId>;
  private readonly hasNoqa: (file: string) => boolean;
  private readonly fileDirectives: (file: string) => readonly Directive[];

  constructor(readonly analysis: Analysis) {
    const { host, project } = analysis;
    this.verdicts = judgedIn(analysis).verdicts;
    this.selected = host.memo((selector: string) => {
      const picked = project.select(selector);
      return 'nodes' in picked ? picked.nodes : new Set<NodeId>();
    });
    this.hasNoqa = host.memo((file: string) => /noqa/i.test(host.read(file)?.text ?? ''));
    this.fileDirectives = host.memo((file: string) =>
      directivesInFile(file, host.read(file)?.text ?? ''),
    );
    const found = host.memo((id: NodeId) => {
      const node = project.node(id);
      const raised = analysis.digest(id).raised.filter(({ rule }) => !needsPublication(rule));
      return node ? this.settle(node, [...raised, ...nodeFaults(node, analysis)]) : [];
    });
    this.late = host.memo((id: NodeId) => {
      const node = project.node(id);
      if (!node) return [];
      const broken = isWanted(keyStoppedHolding.name, analysis)
        ? attempt('counted keys', node, analysis, () =>
            brokenKeysOf(node, project, analysis.observations),
          )
        : [];
      return this.settle(node, [...wholeProjectFaults(node, analysis), ...broken]);
    });
    const audit: Audit = {
      analysis,
      found: (id, rule) =>
        needsPublication(rule) || rule === missingColumn.name || rule === keyStoppedHolding.name
          ? [...found(id), ...this.late(id)]
          : found(id),
      ran: (rule, node) =>
        analysis.runs(rule) && this.severityOf({ rule, severity: 'info' }, node) !== 'off',
      directivesInYaml: this.fileDirectives,
    };
    this.of = host.memo((id) => {
      const node = project.node(id);
      const more = node
        ? [
            ...this.settle(
              node,
              attempt('suppressions', node, analysis, () => staleSuppressions(node, audit)),
            ),
            ...attempt('judgments', node, analysis, () => this.judgedOn(node)),
          ]
        : [];
      return more.length === 0 ? found(id) : [...found(id), ...more].sort(byPlace);
    });
  }

  /** What is wrong in the files that Grainline keeps: verdicts, judgments, counts and `claims.yml`. */
  storedFaults(): Fault[] {
    const { analysis, verdicts } = this;
    return [
      ...verdicts.faults(),
      ...judgedIn(analysis).faults(),
      ...analysis.observations.faults(),
      ...claimsFaults(analysis),
    ];
  }

  /** The present findings among which an earlier one would be, if it still stands. */
  about({ id, node, rule }: Finding): readonly Finding[] {
    if (isConvention(rule)) return this.conventions?.(node.id) ?? [];
    if (isPractice(rule)) return this.settle(node, raisedOn(node.id, rule, this.analysis));
    if (rule === migrationBreaksReader.name) {
      const hits = checkMigrations(this.analysis).raised.filter((it) => it.node.id === node.id);
      return hits.flatMap(({ raised }) => this.settle(node, raised));
    }
    const own = this.of(node.id);
    return own.some((each) => each.id === id) ? own : [...own, ...this.late(node.id)];
  }

  /** Turns what was raised about a node into findings, in the order of their places. */
  settle(node: Named, raised: readonly Raised[]): Finding[] {
    const located = raised
      .flatMap((each) => {
        const place = this.locate(each.at);
        const severity = this.severityOf(each, node);
        return place && severity !== 'off' ? [{ ...each, place, severity }] : [];
      })
      .sort(byPlace);
    const seen = new Map<string, number>();
    return located.map(({ rule, severity, place, message, about, ...rest }): Finding => {
      const identity = [rule, node.label, ...about].join('\n').toLowerCase();
      seen.set(identity, (seen.get(identity) ?? 0) + 1);
      const id = shortHash(`${identity}\n${seen.get(identity) ?? 0}`);
      const [evidence, related] = [shortHash(rest.evidence), this.located(rest.related)];
      const verdict = this.verdicts.on({ id, evidence });
      const finding = { id, rule, severity, node, place, message, related, evidence, verdict };
      return { ...finding, about, fixes: rest.fixes, suppressedBy: this.suppressionOf(finding) };
    });
  }

  /** A finding that was raised earlier, under the verdict that is now in force. */
  rejudged(finding: Finding): Finding {
    const verdict = this.verdicts.on({ ...finding, answer: finding.judged?.answer });
    const silenced = finding.suppressedBy?.kind === 'verdict' ? undefined : finding.suppressedBy;
    return { ...finding, verdict, suppressedBy: silenced ?? dismissalBy(verdict) };
  }

  /** The `noqa` comments of the file that a finding is in. */
  directivesAround({ node, place }: Finding): readonly Directive[] {
    // Spares the analysis of a model whose finding did not need one.
    if (!this.hasNoqa(place.file)) return [];
    const inSql = place.file === node.file && node.language === 'sql';
    const digest =
      inSql && this.analysis.project.node(node.id) ? this.analysis.digest(node.id) : undefined;
    return digest?.summary ? digest.directives : this.fileDirectives(place.file);
  }

  private judgedOn(node: Node): Finding[] {
    const { analysis } = this;
    return judgedRaises(node, judgedIn(analysis)).flatMap((raised): Finding[] => {
      const { rule, about, fixes, probability, judgment } = raised;
      const { family, subject: id, stateHash: evidence } = judgment.question;
      const setting = this.settingFor(rule, node) ?? {};
      const acting = actingOn(probability, setting, () => gateOf(analysis, family));
      const place = this.locate(raised.at);
      if (!acting || !place) return [];
      const { severity, ...action } = acting;
      const { answer } = judgment;
      const finding = {
        ...{ id, rule, severity, node, place, about, evidence, fixes },
        message: `${raised.message} (${judgedMark(probability)})`,
        related: this.located(raised.related),
        verdict: this.verdicts.on({ id, evidence, answer }),
        judged: { family: family.name, probability, answer, ...action },
      };
      return [{ ...finding, suppressedBy: this.suppressionOf(finding) }];
    });
  }

  private locate(at: Place | Site): Place | undefined {
    return 'kind' in at ? this.analysis.locate(at) : at;
  }

  private located(related: Raised['related']): Finding['related'] {
    const placed = related.flatMap(({ at, message }) => {
      const place = this.locate(at);
      return place ? [{ place, message }] : [];
    });
    // The turns of a Jinja loop give the same evidence at the same place.
    const keyed = placed.map((each) => [JSON.stringify(each), each] as const);
    return [...new Map(keyed).values()];
  }

  /** A rule's entry in `grainline.yml`, if its selector takes in the node. */
  private settingFor(rule: string, node: Named) {
    const setting = this.analysis.project.settings().rules[rule];
    const applies = setting?.select === undefined || this.selected(setting.select).has(node.id);
    return applies ? setting : undefined;
  }

  private severityOf(
    { rule, severity }: Pick<Raised, 'rule' | 'severity'>,
    node: Named,
  ): Severity | 'off' {
    const setting = this.settingFor(rule, node);
    if (setting?.severity !== undefined) return setting.severity;
    return RULES.find(({ name }) => name === rule)?.severity === 'off' ? 'off' : severity;
  }

  private suppressionOf(finding: Finding): Suppression | undefined {
    const { rule, node, place, verdict } = finding;
    const directives = this.directivesAround(finding);
    if (directives.length > 0) {
      const lines = this.analysis.lines(place.file);
      const range = { rule, first: lines.lineAt(place.start), last: lines.lineAt(place.end) };
      const directive = silencer(directives, range, (offset) => lines.lineAt(offset));
      if (directive) return { kind: 'noqa', reason: directive.reason };
    }
    const { project, options } = this.analysis;
    const waiver = project
      .settings()
      .waivers.find(
        (each) =>
          each.rule === rule &&
          settingsNames(node).includes(each.model) &&
          !hasExpired(each, options.now),
      );
    if (waiver) return { kind: 'waiver', reason: waiver.reason };
    return dismissalBy(verdict);
  }
}

function byPlace({ place: a }: { place: Place }, { place: b }: { place: Place }): number {
  return a.file.localeCompare(b.file) || a.start - b.start;
}

function dismissalBy(verdict: VerdictRecord | undefined): Suppression | undefined {
  const dismisses = verdict?.verdict === 'disagree' && verdict.by === 'human';
  return dismisses ? { kind: 'verdict', reason: verdict.note } : undefined;
}
