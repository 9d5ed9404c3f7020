import { counted } from '../../../../shared/src/counted';
import type { DriftFinding, DriftReport } from '../../../../shared/src/drift-report';
import { SCHEMA_VERSION } from '../../../../shared/src/report';
import { listed, quoted } from '../../facts/evidence';
import type { Node, NodeId } from '../../project/node';
import { semanticBreak } from '../../rules/contracts/semantic-break';
import type { Place } from '../../text/span';
import type { Analysis } from '../../workspace/analysis';
import { Findings } from '../../workspace/findings/findings';
import { reportPlace } from '../../workspace/reported';
import { shortHash } from '../../workspace/short-hash';
import { WarehouseError } from '../error';
import { compareProfiles, type Gain } from './compare';
import { elseCases, type ElseCase } from './else-cases';
import { columnKey, sum } from './profile';
import type { Snapshot } from './snapshot';

/** The table in a project that the snapshots are of. */
export interface Subject {
  readonly analysis: Analysis;
  readonly node: Node;
  /** Only a CASE in one of these counts. Default: any. */
  readonly readers?: ReadonlySet<NodeId> | undefined;
}

type Break = Pick<DriftFinding, 'kind' | 'column' | 'message' | 'members'>;
type Note = DriftReport['notes'][number];

const RULE = { rule: semanticBreak.name, severity: 'warning' } as const;
/** An ELSE that took this many old members is meant for all the rest: `when 'US' … else 'abroad'`. */
const CATCH_ALL = { numbers: 2, text: 8 };

export function driftReport(before: Snapshot, after: Snapshot, subject?: Subject): DriftReport {
  const { compared, signals, gains } = compareProfiles(before.profile, after.profile);
  if (compared === 0) {
    const names = ({ file, profile }: Snapshot) =>
      `${file} has ${listed(profile.columns.map(({ name }) => name))}`;
    throw new WarehouseError(`the snapshots share no column: ${names(before)}; ${names(after)}.`);
  }
  const placer = subject && new Placer(subject);
  const all: DriftFinding[] = [];
  const notes: Note[] = [];
  for (const { kind, column, message } of signals) {
    if (kind === 'note' || column === undefined) notes.push({ column: column ?? null, message });
    else
      all.push(
        ...(placer?.atColumn({ kind, column, message }) ?? [unplaced({ kind, column, message })]),
      );
  }
  for (const gain of gains) {
    const { findings = [], remark = '' } = placer?.atCases(gain) ?? {};
    all.push(...findings);
    // A quantity takes new values all the time.
    if (findings.length === 0 && !gain.numeric)
      notes.push({
        column: gain.column,
        message: `${gainText(gain, [...gain.members.keys()])}.${remark}`,
      });
  }
  const warnings = [...before.warnings, ...after.warnings];
  return {
    schemaVersion: SCHEMA_VERSION,
    before: { path: before.file, rows: before.profile.rows },
    after: { path: after.file, rows: after.profile.rows },
    model: subject?.node.label ?? null,
    columns: compared,
    findings: all.filter(({ suppressedBy }) => !suppressedBy),
    suppressed: all.filter(({ suppressedBy }) => suppressedBy),
    notes: [...notes, ...warnings.map((message) => ({ column: null, message }))],
  };
}

function unplaced(found: Break): DriftFinding {
  const id = shortHash([RULE.rule, found.kind, columnKey(found.column)].join('\n'));
  return { id, ...RULE, model: null, ...found, related: [] };
}

function gainText({ column, members }: Gain, shown: readonly string[]): string {
  const rows = sum(shown.map((member) => members.get(member) ?? 0));
  const noun = shown.length === 1 ? 'member' : 'members';
  return `${quoted(column)} has the new ${noun} ${listed(shown)} (${counted(rows, 'row')})`;
}

/** Gives breaks their places in the project, under its severities, waivers and `noqa` comments. */
class Placer {
  private readonly findings: Findings;

  constructor(private readonly subject: Subject) {
    this.findings = new Findings(subject.analysis);
  }

  atColumn(found: Break): DriftFinding[] {
    const { analysis, node } = this.subject;
    const site = this.columnOf(found.column)?.site;
    const place = (site && analysis.locate(site)) ?? analysis.placeOf(node.id);
    return this.settled(found, node, [place ?? { file: node.file, start: 0, end: 0 }]);
  }

  /** One finding for each model, since a pivot has a CASE for each old member. */
  atCases(gain: Gain): { findings: DriftFinding[]; remark: string } {
    const { analysis, node, readers } = this.subject;
    const column = this.columnOf(gain.column)?.name ?? columnKey(gain.column);
    const members = [...gain.members.keys(), ...gain.earlier];
    const { cases, unread } = elseCases(analysis, { node: node.id, column }, members);
    const meant = cases.filter(
      (each) =>
        (readers?.has(each.reader.id) ?? true) && each.members.some((it) => gain.members.has(it)),
    );
    const catchAlls: string[] = [];
    const findings = [...new Set(meant.map(({ reader }) => reader))].flatMap((reader) => {
      const own = meant.filter((each) => each.reader === reader);
      const unnamed = gain.earlier.filter((old) => own.every((it) => it.members.includes(old)));
      if (unnamed.length >= CATCH_ALL[gain.numeric ? 'numbers' : 'text']) {
        catchAlls.push(reader.label);
        return [];
      }
      const places = new Map(own.map(({ place }) => [place.start, place]));
      const sorted = [...places.values()].sort((a, b) => a.start - b.start);
      return this.settled(fallingThrough(gain, reader, own), reader, sorted);
    });
    const labels = unread.map(({ label }) => label);
    const remark = [
      meant.length === 0 ? ' No CASE was found that sends it to ELSE.' : '',
      catchAlls.length > 0 ? ` In ${listed(catchAlls)} it joins many old ones in an ELSE.` : '',
      labels.length > 0 ? ` ${listed(labels)} could not be read.` : '',
    ].join('');
    return { findings, remark };
  }

  private columnOf(name: string) {
    const { analysis, node } = this.subject;
    const columns = analysis.summary(node.id)?.columns;
    return columns?.find((column) => columnKey(column.name) === columnKey(name));
  }

  private settled(found: Break, node: Node, [at, ...others]: readonly Place[]): DriftFinding[] {
    if (!at) return [];
    const { analysis, node: table } = this.subject;
    const about = [table.label, columnKey(found.column), found.kind];
    const raised = {
      ...{ ...RULE, at, about, message: found.message },
      related: others.map((place) => ({
        at: place,
        message: 'This CASE has no branch for it either.',
      })),
      evidence: [...about, ...(found.members ?? [])].join('\n'),
    };
    return this.findings.settle(node, [raised]).map((finding) => ({
      id: finding.id,
      rule: finding.rule,
      severity: finding.severity,
      model: node.label,
      ...found,
      ...reportPlace(analysis, finding.place),
      related: finding.related.map(({ place, message }) => ({
        ...reportPlace(analysis, place),
        message,
      })),
      ...(finding.suppressedBy && { suppressedBy: finding.suppressedBy }),
    }));
  }
}

function fallingThrough(gain: Gain, reader: Node, cases: readonly ElseCase[]): Break {
  const members = [...gain.members.keys()].filter((member) =>
    cases.some((each) => each.members.includes(member)),
  );
  const fate = cases.some(({ hasElse }) => hasElse)
    ? 'sends to its ELSE'
    : 'turns into NULL, having no ELSE';
  const message = `${gainText(gain, members)}, which this CASE in ${quoted(reader.label)} ${fate}.`;
  return { kind: 'new_member', column: gain.column, message, members };
}
