import { SCHEMA_VERSION } from '../../../../shared/src/report';
import { DOCUMENTED_THEMES, RULE_TEXTS } from '../../rules/catalogue';
import { isConvention } from '../../../../shared/src/convention-names';
import { codeOf, namesRule } from '../../rules/noqa';
import { listingsOf } from '../../rules/pages';
import type { RuleText } from '../../rules/rule';
import { didYouMean } from '../../text/nearest';
import { Refusal } from '../exit';
import { table } from '../table';
import { colour, highlighted, print, printJson } from '../terminal';

export async function runExplain(
  asked: string | undefined,
  { format }: { format: string },
): Promise<void> {
  if (asked !== undefined && (isConvention(asked) || /^[A-Z]{2}\d{3}$/.test(asked))) {
    (await import('./explain-check')).explainCheck(asked, format);
    return;
  }
  const rules = asked === undefined ? RULE_TEXTS : [ruleNamed(asked)];
  if (format === 'json') printJson({ schemaVersion: SCHEMA_VERSION, rules: rules.map(ruleData) });
  else print(asked === undefined ? listText() : rules.flatMap(ruleText));
}

/** By its name or its `noqa` code. */
function ruleNamed(asked: string): RuleText {
  const sought = asked.toLowerCase().replaceAll('-', '_');
  const rule = RULE_TEXTS.find(
    ({ name }) => name === sought || (!sought.endsWith('*') && namesRule(sought, name)),
  );
  if (rule) return rule;
  const hint = didYouMean(
    sought,
    RULE_TEXTS.map(({ name }) => name),
  );
  throw new Refusal(`no rule is named "${asked}".${hint} \`grainline explain\` lists them.`);
}

function listText(): string[] {
  const sections = Object.entries(DOCUMENTED_THEMES).flatMap(([theme, rules]) => [
    colour.bold(theme),
    ...table(rules.map(({ name, severity, summary }) => [name, severity, highlighted(summary)])),
    '',
  ]);
  return [...sections, '`grainline explain RULE` says more of one.'];
}

function ruleText(rule: RuleText): string[] {
  const section = (heading: string, lines: readonly string[]) => [
    '',
    colour.bold(heading),
    ...lines,
  ];
  const prose = (text: string) => table([[highlighted(text)]]);
  return [
    `${colour.bold(rule.name)} (default: ${rule.severity}; noqa: ${codeOf(rule.name)})`,
    ...prose(rule.summary),
    ...section('Why it matters', prose(rule.why)),
    ...section('When it keeps quiet', prose(rule.quiet)),
    ...listingsOf(rule).flatMap(({ heading, text }) =>
      section(
        heading,
        text.split('\n').map((line) => `  ${line}`.trimEnd()),
      ),
    ),
  ];
}

function ruleData(rule: RuleText) {
  const { name, severity, summary, why, quiet } = rule;
  const theme = Object.entries(DOCUMENTED_THEMES).find(([, rules]) => rules.includes(rule))?.[0];
  return {
    name,
    theme,
    severity,
    code: codeOf(name),
    summary,
    why,
    quiet,
    example: listingsOf(rule),
  };
}
