import { counted } from '../../../../shared/src/counted';
import { bySeverity } from '../../../../shared/src/severity';
import type { Place } from '../../text/span';
import { groupedByCause, type ChangeGroup } from '../../workspace/comparison/changes';
import type { ModelChange } from '../../workspace/comparison/comparison';
import type { CoverageGap } from '../../workspace/coverage';
import type { Finding } from '../../workspace/findings/findings';
import { relativePath } from '../../workspace/reported';
import { changeTally, consumerNote, consumersInOrder } from './change-groups';
import type { Compared } from './compare';
import { code, prose } from '../markdown';
import { shortList } from '../terminal';
import { witnessMarkdown } from './witness-markdown';

export interface CommentOptions {
  /** The findings that are new since the baseline. */
  readonly findings?: readonly Finding[];
  /** Tells apart the comments of several projects. */
  readonly project?: string | undefined;
  /** The address of a line, if it has one. */
  readonly link?: (file: string, line: number) => string | undefined;
}

/** Together they stay below the 65,536 characters that GitHub allows a comment. */
const MAX_BYTES = { changes: 32_000, findings: 16_000, lesser: 6_000, gaps: 4_000 };
/** A comment with witnesses gives them this much of the changes' room. */
const MAX_WITNESS_BYTES = 12_000;
/** A reviewer reads this many lines about one edit, and this many readers of one change. */
const MAX_GROUP_CHANGES = 15;
const MAX_CONSUMERS = 6;

/** A pull request's comment. No line starts with a user's text. */
export function changesMarkdown(compared: Compared, options: CommentOptions = {}): string[] {
  const { analysis, baseline, changes, gaps, witnesses } = compared;
  const { findings, project, link } = options;
  const at = ({ file, start }: Omit<Place, 'end'>) => {
    const line = analysis.lines(file).lineAt(start) + 1;
    const [text, address] = [code(`${relativePath(analysis, file)}:${line}`), link?.(file, line)];
    return address === undefined ? text : `[${text}](${address})`;
  };
  const findingLine = ({ severity, rule, place, message }: Finding) =>
    `- **${severity === 'info' ? 'hint' : severity}** ${at(place)} ${prose(message)} (${code(rule)})`;
  const gapLine = ({ file, reason }: CoverageGap) =>
    `- ${code(relativePath(analysis, file))}: ${prose(reason)}`;
  let room = MAX_WITNESS_BYTES;
  // Once the room is used up, items go without, so that no witness crowds out a finding.
  const rowsFor = (subject: Finding | ModelChange) => {
    const text = witnessMarkdown(witnesses?.get(subject));
    return (room -= Buffer.byteLength(text)) < 0 ? '' : text;
  };
  const weighty = changes.filter(({ level }) => level !== 'none');
  const lesser = changes.filter(({ level }) => level === 'none');
  const sorted = (findings ?? []).toSorted(bySeverity);
  const against = baseline.commit?.startsWith(baseline.label)
    ? code(baseline.commit.slice(0, 7))
    : code(baseline.label);
  return [
    `### Grainline${project === undefined ? '' : ` (${code(project)})`}: ${headline(compared, findings)}`,
    ...bounded(
      groupedByCause(weighty).map((group) => groupLines(group, at, rowsFor).join('\n')),
      MAX_BYTES.changes - (witnesses ? MAX_WITNESS_BYTES : 0),
      (count) => `\nAnd the changes of ${counted(count, 'more cause')}.`,
    ),
    ...(sorted.length > 0 ? ['', '#### New findings', ''] : []),
    ...bounded(sorted.map(findingLine), MAX_BYTES.findings).map((line, index) => {
      const finding = sorted[index];
      return finding && line === findingLine(finding) ? line + rowsFor(finding) : line;
    }),
    ...folded(
      counted(lesser.length, 'lesser change'),
      bounded(lesser.map(changeLine), MAX_BYTES.lesser),
    ),
    ...folded(
      `${counted(gaps.length, 'file')} could not be compared in full`,
      bounded(gaps.map(gapLine), MAX_BYTES.gaps),
    ),
    '',
    `<sub>Compared with ${against}${baseline.absent ? ', where the project did not exist' : ''}.</sub>`,
  ];
}

function headline({ changes, gaps }: Compared, findings: readonly Finding[] | undefined): string {
  const weighty = changes.filter(({ level }) => level !== 'none');
  const quiet = `no ${changes.length > 0 ? 'major or minor change' : 'contract changed'}`;
  const limit = gaps.length > 0 ? ' in what could be read' : '';
  const first = weighty.length > 0 ? changeTally(weighty) : quiet + limit;
  if (!findings) return first;
  return `${first}, ${findings.length > 0 ? counted(findings.length, 'new finding') : 'no new finding'}`;
}

function groupLines(
  { cause, changes }: ChangeGroup,
  at: (place: Place) => string,
  rowsFor: (change: ModelChange) => string,
): string[] {
  const { kind, label, place } = cause;
  const where = place && at(place);
  const heading =
    kind === 'yaml'
      ? `**Edit to** ${where ?? code(label)}`
      : `**Edit to ${kind}** ${code(label)}${where ? ` at ${where}` : ''}`;
  const rest = changes.slice(MAX_GROUP_CHANGES);
  return [
    '',
    heading,
    '',
    ...bounded(
      changes
        .slice(0, MAX_GROUP_CHANGES)
        .map((each) => changeLine(each) + readersLine(each) + rowsFor(each)),
      MAX_BYTES.changes / 2,
    ),
    ...(rest.length > 0 ? [`- and a further ${changeTally(rest)}`] : []),
  ];
}

function changeLine({ level, node, message }: ModelChange): string {
  const mark = { major: '**major** ', minor: 'minor ', none: '' }[level];
  return `- ${mark}${code(node.label)}: ${prose(message)}`;
}

function readersLine(change: ModelChange): string {
  const all = consumersInOrder(change);
  if (all.length === 0) return '';
  const names = all.map((each) => code(each.name) + consumerNote(each));
  return `\n  - Read by ${shortList(names, MAX_CONSUMERS)}`;
}

function folded(summary: string, lines: readonly string[]): string[] {
  if (lines.length === 0) return [];
  return ['', `<details><summary>${summary}</summary>`, '', ...lines, '', '</details>'];
}

/** The first items that fit, and a count of the rest. */
function bounded(
  items: readonly string[],
  maxBytes: number,
  more = (count: number) => `- and ${count} more`,
): string[] {
  let bytes = 0;
  const cut = items.findIndex((item) => (bytes += Buffer.byteLength(item) + 1) > maxBytes);
  return cut < 0 ? [...items] : [...items.slice(0, cut), more(items.length - cut)];
}
