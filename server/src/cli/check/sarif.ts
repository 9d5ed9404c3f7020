import type { Location, Log, ReportingDescriptor, Result } from 'sarif';
import { version } from '../../../../package.json';
import { RULE_TEXTS } from '../../rules/catalogue';
import { ruleMarkdown } from '../../rules/pages';
import type { RuleText, Severity } from '../../rules/rule';
import type { Span } from '../../text/span';
import type { Finding } from '../../workspace/findings/findings';
import { reportPlace } from '../../workspace/reported';
import { checkoutPaths } from '../checkout';
import type { Checked } from './report';

const LEVELS = { error: 'error', warning: 'warning', info: 'note' } as const satisfies Record<
  Severity,
  Result.level
>;

export function sarifReport(checked: Checked): Log {
  const { analysis, coverage, findings, suppressed, checks, baseline } = checked;
  const pathOf = checkoutPaths(analysis);
  const rules = [
    ...RULE_TEXTS.map(descriptorOf),
    ...(checked.conventions ?? []).map(({ name, summary }) => ({
      id: name,
      shortDescription: { text: summary },
    })),
  ];
  const locationOf = (file: string, span: Span | undefined): Location => {
    const range = span && reportPlace(analysis, { ...span, file }).range;
    const uri = pathOf(file).split('/').map(encodeURIComponent).join('/');
    const region = range && {
      startLine: range.start.line,
      startColumn: range.start.column,
      endLine: range.end.line,
      endColumn: range.end.column,
    };
    return { physicalLocation: { artifactLocation: { uri, uriBaseId: '%SRCROOT%' }, region } };
  };
  const resultOf = (finding: Finding): Result => {
    const { id, rule, severity, node, place, message, related, suppressedBy, judged } = finding;
    return {
      ruleId: rule,
      ruleIndex: rules.findIndex(({ id: name }) => name === rule),
      level: LEVELS[severity],
      message: messageOf(message),
      locations: [{ ...locationOf(place.file, place), logicalLocations: [{ name: node.label }] }],
      relatedLocations: related.map((each, index) => ({
        id: index + 1,
        ...locationOf(each.place.file, each.place),
        message: messageOf(each.message),
      })),
      ...(baseline && { baselineState: 'new' }),
      ...(judged && { properties: { judged } }),
      partialFingerprints: { 'grainline/v1': id },
      suppressions: suppressedBy
        ? [
            {
              kind: suppressedBy.kind === 'noqa' ? 'inSource' : 'external',
              justification: suppressedBy.reason,
            },
          ]
        : [],
    };
  };
  const { gaps, ...counts } = coverage;
  const notifications = gaps.map(({ file, span, status, reason }) => ({
    level: status === 'unread' ? LEVELS.warning : LEVELS.info,
    message: messageOf(`${status === 'unread' ? 'Not read' : 'Read in part'}: ${reason}`),
    locations: [locationOf(file, span)],
  }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Grainline', version, rules } },
        columnKind: 'utf16CodeUnits',
        results: [...findings, ...suppressed].map(resultOf),
        invocations: [{ executionSuccessful: true, toolExecutionNotifications: notifications }],
        properties: { coverage: counts, checks, baseline },
      },
    ],
  };
}

function descriptorOf(rule: RuleText): ReportingDescriptor {
  const { name, severity, summary, why, quiet } = rule;
  return {
    id: name,
    shortDescription: { text: summary },
    fullDescription: { text: why },
    help: {
      text: `${summary}\n\n${why}\n\nWhen it keeps quiet: ${quiet}`,
      markdown: ruleMarkdown(rule),
    },
    defaultConfiguration: severity === 'off' ? { enabled: false } : { level: LEVELS[severity] },
  };
}

/** In a SARIF message, braces make a placeholder and square brackets a link. */
function messageOf(text: string) {
  return { text: text.replace(/[{}]/g, '$&$&').replace(/[\\[\]]/g, '\\$&') };
}
