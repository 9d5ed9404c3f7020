import { stringify } from 'yaml';
import { openConventions } from '../../server/src/conventions/open';
import { classOf, survey } from '../../server/src/conventions/survey';
import { Analysis } from '../../server/src/workspace/analysis';
import { FileHost } from '../../server/src/workspace/files/disk-host';
import { Findings } from '../../server/src/workspace/findings/findings';
import { checkCalled } from '../../server/src/conventions/catalogue';
import { categoryOf } from '../../server/src/conventions/check';
import { memoryFiles, ROOT } from '../support/project';

export type Texts = Readonly<Record<string, string>>;

/** Runs one entry of a configuration on a DuckDB project named `shop`. Paths are relative. */
export async function runCheck(files: Texts, entry: Record<string, unknown>, dialect?: string) {
  const check = checkCalled(String(entry.name ?? entry.code));
  const config = stringify({ [check ? categoryOf(check) : 'manifest_checks']: [entry] });
  const result = await runConventions({ ...files, 'dbt-bouncer.yml': config }, dialect);
  if (result.faults.length > 0) throw new Error(result.faults.join('\n'));
  return result;
}

export async function runConventions(files: Texts, dialect = 'duckdb') {
  const all = { 'dbt_project.yml': 'name: shop\n', ...files };
  const host = new FileHost(memoryFiles(all));
  const analysis = new Analysis(ROOT, host, { now: 0, dialect });
  return surveyOf(analysis);
}

export async function surveyOf(analysis: Analysis) {
  const conventions = await openConventions(new Findings(analysis), 'command');
  const { findings = [], tallies = [] } = conventions ? survey(conventions) : {};
  const at = (file: string, start = 0) =>
    `${file.replace(`${analysis.project.root}/`, '')}:${analysis.lines(file).lineAt(start) + 1}`;
  return {
    findings,
    /** `file:line «the text that is underlined»`. */
    marks: findings.map(
      ({ place: { file, start, end } }) =>
        `${at(file, start)} «${analysis.lines(file).text.slice(start, end)}»`,
    ),
    messages: findings.map(({ message }) => message),
    /** The labels of the resources that failed. */
    failed: tallies.flatMap(({ failed }) => failed.map(({ label }) => label)),
    passed: tallies.reduce((sum, { passed }) => sum + passed, 0),
    /** The reasons: a whole check's, or `label: reason`. */
    notRun: tallies.flatMap(({ lacks, notRun }) => [
      ...(lacks === undefined ? [] : [lacks]),
      ...notRun.map(({ subject, reason }) => `${subject.label}: ${reason}`),
    ]),
    classes: tallies.map(classOf),
    faults: (conventions?.faults() ?? []).map(
      ({ file, span, message }) => `${at(file, span?.start)}: ${message}`,
    ),
  };
}
