import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { RULES } from '../../server/src/rules/catalogue';
import type { Rule } from '../../server/src/rules/rule';
import { checkAssertion } from './assertions';
import { parseCaseFile, type Case, type CaseFile, type Mark } from './case-file';
import { projectWith, ROOT, type TestProject } from './project';

export interface Outcome {
  readonly wrongFacts: readonly string[];
  readonly misses: readonly string[];
  readonly falseAlarms: readonly string[];
}

/**
 * Makes a test of each case of a `.cases` file, or of every such file in a folder. The format is
 * in case-file.ts. `rules` stands in for the catalogue.
 */
export function describeCases(fileOrFolder: string, rules: readonly Rule[] = RULES): void {
  const files = fileOrFolder.endsWith('.cases')
    ? [fileOrFolder]
    : fs.readdirSync(fileOrFolder).map((name) => path.join(fileOrFolder, name));
  for (const file of files.filter((name) => name.endsWith('.cases'))) {
    describe(path.basename(file), () => {
      testCases(fs.readFileSync(file, 'utf8'), rules);
    });
  }
}

/** The same, for cases given as text. */
export function testCases(text: string, rules: readonly Rule[] = RULES): void {
  const file = parseCaseFile(text);
  const run = caseRunner(file, rules);
  for (const each of file.cases) {
    it(each.name, () => {
      expect(run(each)).toEqual({ wrongFacts: [], misses: [], falseAlarms: [] });
    });
  }
}

export function caseRunner(file: CaseFile, rules: readonly Rule[]): (each: Case) => Outcome {
  const projects = new Map<string, TestProject>();
  return (each) => {
    const key = JSON.stringify([each.dialect, each.rules, each.ownFiles]);
    const project =
      projects.get(key) ??
      projectWith(
        { ...file.files, ...each.ownFiles },
        { adapter: each.dialect, rules: rulesNamed(each.rules, rules) },
      );
    projects.set(key, project);
    return { wrongFacts: wrongFacts(each, project), ...compareFindings(each, project) };
  };
}

function rulesNamed(names: readonly string[] | undefined, rules: readonly Rule[]): readonly Rule[] {
  if (!names) return rules;
  return names.map((name) => {
    const rule = rules.find((each) => each.name === name);
    if (!rule) throw new Error(`no rule is named ${name}`);
    return rule;
  });
}

function wrongFacts({ name, assertions }: Case, { analysis, node }: TestProject): string[] {
  const faults = [...analysis.project.faults(), ...analysis.project.settingsFaults()];
  // A model that was not read has no findings, and so would pass as innocent.
  const status = assertions.some((each) => each.startsWith('status ')) ? [] : ['status read'];
  return [
    ...faults.map(({ message }) => `the project has a fault: ${message}`),
    ...[...status, ...assertions].flatMap((assertion) => {
      const wrong = checkAssertion(assertion, analysis, node(name));
      return wrong === undefined ? [] : `${assertion}: ${wrong}`;
    }),
  ];
}

function compareFindings({ name, marks }: Case, { analysis, findings, node }: TestProject) {
  const unmatched = findings
    .of(node(name).id)
    .filter(({ suppressedBy }) => !suppressedBy)
    .map(({ rule, severity, message, place }) => {
      const lines = analysis.lines(place.file);
      const lineOf = (offset: number) => lines.text.slice(0, offset).split('\n').length;
      const file = path.posix.relative(ROOT, place.file);
      return { rule, severity, message, file, first: lineOf(place.start), last: lineOf(place.end) };
    });
  const misses = marks.filter((mark) => {
    const index = unmatched.findIndex(
      ({ rule, severity, message, file, first, last }) =>
        rule === mark.rule &&
        file === mark.file &&
        first <= mark.line &&
        mark.line <= last &&
        severity === (mark.severity ?? severity) &&
        message.includes(mark.fragment ?? ''),
    );
    if (index >= 0) unmatched.splice(index, 1);
    return index < 0;
  });
  return {
    misses: misses.map(markText),
    falseAlarms: unmatched.map(
      ({ file, first, rule, severity, message }) =>
        `${file}:${first} ${rule} ${severity} "${message}"`,
    ),
  };
}

function markText({ file, line, rule, severity, fragment }: Mark): string {
  return [`${file}:${line}`, rule, severity, fragment && `"${fragment}"`].filter(Boolean).join(' ');
}
