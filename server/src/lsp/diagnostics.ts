import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { DiagnosticSeverity, type Diagnostic } from 'vscode-languageserver';
import type { Finding, Severity } from '../../../shared/src/protocol';
import type { Fault } from '../project/node';
import { RULE_TEXTS } from '../rules/catalogue';
import type { Lines } from '../text/lines';
import { rangeOf } from './ranges';

const SEVERITIES: Readonly<Record<Severity, DiagnosticSeverity>> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Hint,
};

/** The rules' pages travel beside the bundle's folder, in the extension and in the npm package. */
const PAGES = new Map(
  RULE_TEXTS.flatMap(({ name }) => {
    const page = path.join(__dirname, '..', 'docs', 'rules', `${name}.md`);
    return fs.existsSync(page) ? [[name, { href: pathToFileURL(page).href }] as const] : [];
  }),
);

export function diagnosticOf({ id, rule, severity, range, message, related }: Finding): Diagnostic {
  return {
    source: 'grainline',
    code: rule,
    codeDescription: PAGES.get(rule),
    severity: SEVERITIES[severity],
    range,
    message,
    relatedInformation: related.map((each) => ({ location: each.location, message: each.message })),
    data: { id },
  };
}

/** A mistake in the project itself, which no rule raised and no `noqa` can silence. */
export interface ProjectMistake extends Fault {
  readonly code: 'invalid_project' | 'invalid_settings' | 'ref_cycle';
}

export function diagnosticOfMistake(
  { code, span, message }: ProjectMistake,
  lines: Lines,
): Diagnostic {
  return {
    source: 'grainline',
    code,
    severity: DiagnosticSeverity.Error,
    range: rangeOf(lines, span ?? lines.span(0)),
    message,
  };
}
