import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { DiagnosticSeverity, type Diagnostic } from 'vscode-languageserver';
import type { Finding, Severity } from '../../../shared/src/protocol';
import type { Fault } from '../project/node';
import { RULE_TEXTS } from '../rules/catalogue';
import { isConvention } from '../../../shared/src/convention-names';
import type { Lines } from '../text/lines';
import { rangeOf } from './ranges';

const SEVERITIES: Readonly<Record<Severity, DiagnosticSeverity>> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Hint,
};

const CONVENTIONS_PAGE = 'dbt-bouncer';

/** The rules' pages travel beside the bundle's folder, in the extension and in the npm package. */
const PAGES = new Map(
  [...RULE_TEXTS.map(({ name }) => name), CONVENTIONS_PAGE].flatMap((name) => {
    const page = path.join(__dirname, '..', 'docs', 'rules', `${name}.md`);
    return fs.existsSync(page) ? [[name, { href: pathToFileURL(page).href }] as const] : [];
  }),
);

export function diagnosticOf({ id, rule, severity, range, message, related }: Finding): Diagnostic {
  return {
    source: 'grainline',
    code: rule,
    codeDescription: PAGES.get(isConvention(rule) ? CONVENTIONS_PAGE : rule),
    severity: SEVERITIES[severity],
    range,
    message,
    relatedInformation: related.map((each) => ({ location: each.location, message: each.message })),
    data: { id },
  };
}

/** A mistake or a lack in the project itself, which no rule raised and no `noqa` can silence. */
export interface ProjectMistake extends Fault {
  readonly code:
    | 'invalid_project'
    | 'invalid_settings'
    | 'invalid_conventions'
    | 'convention_not_run'
    | 'ref_cycle';
}

export function diagnosticOfMistake(
  { code, span, message }: ProjectMistake,
  lines: Lines,
): Diagnostic {
  return {
    source: 'grainline',
    code,
    severity: SEVERITIES[code === 'convention_not_run' ? 'info' : 'error'],
    range: rangeOf(lines, span ?? lines.span(0)),
    message,
  };
}
