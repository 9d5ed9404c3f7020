import { isConvention } from '../../../../shared/src/convention-names';
import { codeOf, type Directive } from '../../rules/noqa';
import { applied, type Edit, type FileFix } from '../../text/edit';
import type { Span } from '../../text/span';
import type { Finding, Findings } from './findings';
import { renderedWords } from './fixes';
import { addingWaiver, settingsFileOf } from './waivers';

/** A waiver, and where the reason that the user is to fill in will stand once it is made. */
export interface WaiverFix extends FileFix {
  readonly creates: boolean;
  readonly placeholder: Span;
}

const PLACEHOLDER = 'TODO say why this is acceptable';

/** Silences a finding with a `noqa` on one of its lines. */
export function silencingLine(finding: Finding, findings: Findings): FileFix | undefined {
  const { place, rule } = finding;
  const lines = findings.analysis.lines(place.file);
  const code = codeOf(rule);
  const [first, last] = [lines.lineAt(place.start), lines.lineAt(place.end)];
  const within = findings
    .directivesAround(finding)
    .map((directive) => ({ directive, line: lines.lineAt(directive.span.start) }))
    .filter(({ line }) => line >= first && line <= last);
  const marks = commentMarks(finding);
  const atEnd = (line: number) => lines.span(line).start + lines.line(line).trimEnd().length;
  const candidates = [
    ...within.flatMap(({ directive }) => joining(directive, 'line', code)),
    ...[...new Set([first, last])]
      .filter((line) => !within.some((each) => each.line === line))
      .flatMap((line) => marks.map((mark) => inserting(atEnd(line), ` ${mark} noqa: ${code}`))),
    ...(isInSql(finding) ? [inserting(place.end, ` /* noqa: ${code} */`)] : []),
  ];
  const covers = ({ id }: Finding) => id === finding.id;
  return firstThatWorks(`Silence ${rule} on this line`, candidates, finding, covers, findings);
}

/** Silences a rule in a finding's whole file, with a range that opens at its top. */
export function silencingFile(finding: Finding, findings: Findings): FileFix | undefined {
  const { place, rule } = finding;
  const { text, ending } = findings.analysis.lines(place.file);
  const code = codeOf(rule);
  const directive = `noqa: disable=${code}`;
  const [opening] = findings.directivesAround(finding);
  // Only what is inside a snapshot's block is rendered.
  const block = [...text.slice(0, place.start).matchAll(/\{%-?\s*snapshot\s[^%]*%\}/g)].at(-1);
  const comments = [
    ...commentMarks(finding).map((mark) => `${mark} ${directive}`),
    ...(isInSql(finding) ? [`/* ${directive} */`] : []),
  ];
  const candidates = [
    ...(opening ? joining(opening, 'disable', code) : []),
    ...comments.map((comment) =>
      block
        ? inserting(block.index + block[0].length, ending + comment)
        : inserting(0, comment + ending),
    ),
  ];
  const covers = (each: Finding) => each.rule === rule && each.place.file === place.file;
  return firstThatWorks(`Silence ${rule} in this file`, candidates, finding, covers, findings);
}

export function waiving({ rule, node }: Finding, { analysis }: Findings): WaiverFix | undefined {
  const file = settingsFileOf(analysis.project);
  const saved = analysis.host.read(file);
  const isNamed = isConvention(rule) || analysis.project.node(node.id) !== undefined;
  if (saved?.fault !== undefined || !isNamed) return undefined;
  const edit = addingWaiver(analysis.lines(file), { model: node.label, rule, reason: PLACEHOLDER });
  if (!edit) return undefined;
  const start = edit.start + edit.text.indexOf(PLACEHOLDER);
  return {
    title: `Waive ${rule} for ${node.label}, with a reason`,
    file,
    edits: [edit],
    creates: !saved,
    placeholder: { start, end: start + PLACEHOLDER.length },
  };
}

/**
 * Each way to write a comment is tried on the model, for it can land inside Jinja or a string, or
 * swallow the SQL that `{%-` pulls up to it.
 */
function firstThatWorks(
  title: string,
  candidates: readonly Edit[],
  finding: Finding,
  covers: (finding: Finding) => boolean,
  findings: Findings,
): FileFix | undefined {
  const { analysis } = findings;
  const { node } = finding;
  const { file } = finding.place;
  // In a macro or a test, nothing would tell us that the comment had changed the SQL.
  const isRendered = analysis.project.node(node.id)?.file === file;
  if (isConvention(finding.rule) && /\.sql$/i.test(file) && !isRendered) return undefined;
  const { text } = analysis.lines(file);
  const before = renderedWords(node, analysis);
  const edit = candidates.find((each) =>
    analysis.host.trying(file, applied(text, [each]), () => {
      const covered = findings.about(finding).filter(covers);
      return (
        covered.length > 0 &&
        covered.every(({ suppressedBy }) => suppressedBy?.kind === 'noqa') &&
        renderedWords(node, analysis) === before
      );
    }),
  );
  return edit && { title, file, edits: [edit] };
}

function joining({ action, codes, span }: Directive, wanted: Directive['action'], code: string) {
  return action === wanted && codes.length > 0 ? [inserting(span.end, `, ${code}`)] : [];
}

function inserting(at: number, text: string): Edit {
  return { start: at, end: at, text };
}

/** None for a connector's JSON or properties, where a comment would become part of the value. */
function commentMarks(finding: Finding): string[] {
  if (isInSql(finding) || /\.sql$/i.test(finding.place.file)) return ['--'];
  return /\.(?:ya?ml|py)$/i.test(finding.place.file) ? ['#'] : [];
}

function isInSql({ node, place }: Finding): boolean {
  return place.file === node.file && node.language === 'sql';
}
