import { DOCUMENTED_THEMES } from './catalogue';
import { codeOf } from './noqa';
import type { Example, RuleText, RuleWithExample } from './rule';

/** One part of a rule's example: a file, under a sentence that may introduce it. */
export interface Listing {
  readonly heading: string;
  readonly language: string;
  readonly text: string;
}

/** The pages of docs/rules, by file name. */
export function rulePages(): Map<string, string> {
  const rules = Object.values(DOCUMENTED_THEMES).flat();
  const footer =
    'See [configuration](../configuration.md) for severities and waivers, or [all rules](README.md).';
  return new Map([
    ['README.md', `${GENERATED}\n\n${index()}`],
    ...rules.map(
      (rule) => [`${rule.name}.md`, `${GENERATED}\n\n${ruleMarkdown(rule)}\n${footer}\n`] as const,
    ),
  ]);
}

export function ruleMarkdown(rule: RuleText | RuleWithExample): string {
  const { name, severity, summary, why, quiet } = rule;
  const listings = listingsOf(rule).map(
    ({ heading, language, text }) => `${heading}:\n\n\`\`\`${language}\n${text}\n\`\`\``,
  );
  const blocks = [
    `# ${name}`,
    summary,
    `Default severity: ${severity}. Code for \`noqa\`: \`${codeOf(name)}\`.`,
    '## Why it matters',
    why,
    '## When it keeps quiet',
    quiet,
    ...(listings.length > 0 ? ['## Example', ...listings] : []),
  ];
  return `${blocks.join('\n\n')}\n`;
}

export function listingsOf(rule: RuleText | RuleWithExample): Listing[] {
  if (!('example' in rule)) return [];
  const { baseline, bad, good, files, mendedFiles, dialect } = rule.example;
  const listed = (all: Example['files'], lead: string) =>
    Object.entries(all ?? {}).map(([path, text]) => ({
      heading: `${lead} \`${path}\``,
      language: path.endsWith('.yml') ? 'yaml' : path.slice(path.lastIndexOf('.') + 1),
      text: text.trim(),
    }));
  const model = (heading: string, text: string) => ({
    heading,
    language: 'sql',
    text: text.trim(),
  });
  return [
    ...listed(files, 'Given'),
    ...(baseline === undefined ? [] : [model('In the baseline', baseline)]),
    model(`The rule reports this model${dialect ? `, on ${dialect}` : ''}`, bad),
    ...(good === bad ? [] : [model('Mended', good)]),
    ...listed(mendedFiles, 'Mended'),
  ];
}

export const GENERATED = '<!-- Generated from the rules by `npm run docs:rules`. -->';

function index(): string {
  const themes = Object.entries(DOCUMENTED_THEMES).map(([theme, rules]) =>
    [
      `## ${theme}`,
      '',
      '| Rule | Default | Finds |',
      '| --- | --- | --- |',
      ...rules.map(
        ({ name, severity, summary }) =>
          `| [${name}](${name}.md) | ${severity} | ${summary.replaceAll('|', '\\|')} |`,
      ),
    ].join('\n'),
  );
  const opening =
    'An `error` means wrong rows today, a `warning` likely wrong or not reproducible, and `info` is ' +
    'a hint. Some rules grade each finding by its evidence. `grainline explain RULE` prints a ' +
    "rule's page, and [configuration](../configuration.md) says how to change or silence one.";
  return `${['# Rules', opening, ...themes].join('\n\n')}\n`;
}
