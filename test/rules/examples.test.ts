import { describe, expect, it } from 'vitest';
import { RULE_TEXTS } from '../../server/src/rules/catalogue';
import type { RuleWithExample as Rule } from '../../server/src/rules/rule';
import { applied } from '../../server/src/text/edit';
import { settingsFaults } from '../../server/src/workspace/settings-faults';
import { fixesOf } from '../../server/src/workspace/findings/fixes';
import { allFindings, projectWith, type TestProject } from '../support/project';

const WITH_EXAMPLES = RULE_TEXTS.filter((rule): rule is Rule => 'example' in rule);

describe.each(WITH_EXAMPLES)('the example of $name', (rule) => {
  const { bad, good, mendedFiles } = rule.example;

  it('is found, and each fix leaves it clean', () => {
    const project = projectOf(rule, bad);
    const { analysis, findings } = project;
    const found = findingsIn(project, rule).filter((finding) => finding.rule === rule.name);
    expect(found).not.toEqual([]);
    for (const { title, file, edits } of found.flatMap((each) => fixesOf(each, findings))) {
      const text = applied(analysis.lines(file).text, edits);
      const left = analysis.host.trying(file, text, () => complaints(project, rule));
      expect(left, `${title}:\n${text}`).toEqual([]);
    }
    for (const finding of found)
      expect(fixesOf(finding, findings).map(({ title }) => title)).toEqual(
        (finding.fixes ?? []).map(({ title }) => title),
      );
  });

  it('is clean once mended', () => {
    expect(complaints(projectOf(rule, good, mendedFiles), rule)).toEqual([]);
  });
});

function projectOf(
  { name, severity, example }: Rule,
  sql: string,
  mended?: Readonly<Record<string, string>>,
): TestProject {
  const turnedOn = severity === 'off' && {
    'grainline.yml': `rules:\n  ${name}: { severity: warning }\n`,
  };
  return projectWith(
    { ...turnedOn, ...example.files, ...mended, 'models/example.sql': sql },
    { adapter: example.dialect },
  );
}

function findingsIn(project: TestProject, rule: Rule) {
  const { baseline } = rule.example;
  return allFindings(project, baseline === undefined ? undefined : projectOf(rule, baseline));
}

function complaints(project: TestProject, shown: Rule): string[] {
  const { name } = shown;
  const { analysis } = project;
  return [
    ...[...analysis.project.faults(), ...settingsFaults(analysis)].map(({ message }) => message),
    ...analysis.checked().flatMap(({ id }) => analysis.digest(id).gap?.reason ?? []),
    ...findingsIn(project, shown)
      .filter(({ rule, severity }) => rule === name || severity !== 'info')
      .map(({ rule, message }) => `${rule}: ${message}`),
  ];
}
