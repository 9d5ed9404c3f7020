import type { Severity } from '../../rules/rule';
import type { Span } from '../../text/span';
import { reportPlace } from '../../workspace/reported';
import { checkoutPaths } from '../checkout';
import type { Checked } from './report';
import { printable } from '../terminal';
import { coverageText, heldLines, tallyText } from './text-report';

const COMMANDS: Readonly<Record<Severity, string>> = {
  error: 'error',
  warning: 'warning',
  info: 'notice',
};

/** GitHub Actions' workflow commands, which annotate a pull request's files. */
export function githubReport(checked: Checked): string[] {
  const { analysis, findings, coverage } = checked;
  const pathOf = checkoutPaths(analysis);
  const placed = (file: string, span: Span | undefined) => {
    if (!span) return { file: pathOf(file) };
    const { start, end } = reportPlace(analysis, { ...span, file }).range;
    // GitHub drops an annotation that has columns and spans lines.
    const columns = start.line === end.line && { col: start.column, endColumn: end.column };
    return { file: pathOf(file), line: start.line, endLine: end.line, ...columns };
  };
  return [
    ...findings.map(({ rule, severity, place, message, related }) => {
      const evidence = related.map((each) => {
        const { file } = each.place;
        const line = analysis.lines(file).lineAt(each.place.start) + 1;
        return `${pathOf(file)}:${line}: ${each.message}`;
      });
      const properties = { ...placed(place.file, place), title: rule };
      return command(COMMANDS[severity], properties, [message, ...evidence].join('\n'));
    }),
    ...coverage.gaps.map(({ file, span, status, reason }) => {
      const title = status === 'unread' ? 'Not read by Grainline' : 'Read in part by Grainline';
      return command('notice', { ...placed(file, span), title }, reason);
    }),
    ...heldLines(checked),
    `${tallyText(checked)} ${coverageText(checked)}`,
  ];
}

function command(name: string, properties: object, message: string): string {
  const listed = Object.entries(properties).map(
    ([key, value]) => `${key}=${escaped(String(value), /[%\r\n:,]/g)}`,
  );
  return `::${name} ${listed.join(',')}::${escaped(message, /[%\r\n]/g)}`;
}

function escaped(text: string, special: RegExp): string {
  return printable(text.replace(special, encodeURIComponent));
}
