import { counted } from '../../../../shared/src/counted';
import { findConfig } from '../../conventions/config/find';
import { grouped } from '../../../../shared/src/grouped';
import { bySeverity } from '../../../../shared/src/severity';
import { relativePath } from '../../workspace/reported';
import { openFromFlags, type ProjectFlags } from '../open';
import { checkProject, jsonReport, type Checked } from '../check/report';
import { writeStarterSettings } from '../setup/starter';
import { colour, highlighted, print, printable, printJson } from '../terminal';
import { coverageText, findingText, tallyText } from '../check/text-report';

const TOP_FINDINGS = 5;
const TOP_REASONS = 5;

export function runOnboard(dir: string | undefined, flags: ProjectFlags): void {
  const checked = checkProject(openFromFlags(dir, flags));
  const { analysis } = checked;
  const wrote = writeStarterSettings(analysis.project);
  if (flags.format === 'json') {
    printJson({ ...jsonReport(checked), wroteSettings: wrote });
    return;
  }
  const top = topFindings(checked);
  const where = dir === undefined ? '' : ` ${/^[\w./-]+$/.test(dir) ? dir : JSON.stringify(dir)}`;
  const model = printable((top[0]?.node ?? analysis.checked()[0])?.name ?? 'MODEL');
  const config = findConfig(analysis)?.file;
  const conventions =
    config && `the checks of ${printable(relativePath(analysis, config))}, which check runs too`;
  const next = [
    [`grainline check${where}`, 'every finding; exits 1 at the gate, for CI'],
    ...(conventions ? [[`grainline conventions${where}`, conventions] as const] : []),
    [
      `grainline inventory --select ${model}${where}`,
      'what a row is, and where each column comes from',
    ],
    [`grainline render --select ${model}${where}`, 'the SQL that was analysed'],
  ] as const;
  const width = Math.max(...next.map(([command]) => command.length));
  print([
    colour.bold(`Coverage of ${printable(analysis.project.name())}`),
    coverageText(checked),
    ...reasonsText(checked),
    '',
    colour.bold(
      top.length < checked.findings.length ? `The top ${top.length} findings` : 'Findings',
    ),
    ...top.flatMap((finding) => [...findingText(analysis, finding), '']),
    tallyText(checked),
    '',
    colour.bold('Settings'),
    wrote
      ? 'Wrote grainline.yml with `fail_on: never`, so nothing fails until you say so.'
      : 'grainline.yml exists, and was left as it is.',
    '',
    colour.bold('Next'),
    ...next.map(([command, what]) => `  ${colour.cyan(command.padEnd(width))}  ${what}`),
    '  Open the folder in VS Code with the Grainline extension to see findings as you type.',
  ]);
}

/** The most severe first, then those with most models downstream; each rule before any repeats. */
function topFindings({ analysis, findings }: Checked): Checked['findings'] {
  const sorted = findings
    .map((finding) => ({ finding, reach: analysis.graph.descendants(finding.node.id).length }))
    .sort((a, b) => bySeverity(a.finding, b.finding) || b.reach - a.reach)
    .map(({ finding }) => finding);
  const firsts = sorted.filter(
    (finding) =>
      finding.severity !== 'info' && sorted.find(({ rule }) => rule === finding.rule) === finding,
  );
  return [...new Set([...firsts, ...sorted])].slice(0, TOP_FINDINGS);
}

function reasonsText({ analysis, coverage }: Checked): string[] {
  const groups = grouped(coverage.gaps, ({ reason }) => reason);
  const lines = [...groups]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, TOP_REASONS)
    .map(([reason, [first, ...rest]]) => {
      const example = printable(relativePath(analysis, first.file));
      return `  ${highlighted(reason)} ${colour.dim(`(${example}${rest.length > 0 ? ` and ${rest.length} more` : ''})`)}`;
    });
  return groups.size > TOP_REASONS
    ? [...lines, `  and ${counted(groups.size - TOP_REASONS, 'other reason')}`]
    : lines;
}
