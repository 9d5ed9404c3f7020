import type { Command } from 'commander';
import { counted } from '../../../../shared/src/counted';
import { SCHEMA_VERSION } from '../../../../shared/src/report';
import type { WitnessOutcome } from '../../../../shared/src/witness';
import { absenceText } from '../../../../shared/src/witness-view';
import { applied } from '../../text/edit';
import type { Analysis } from '../../workspace/analysis';
import type { Finding } from '../../workspace/findings/findings';
import { relativePath } from '../../workspace/reported';
import { reading } from '../command';
import { Refusal } from '../exit';
import { openFromFlags, type ProjectFlags } from '../open';
import { checkProject } from './report';
import { rewrite } from '../rewrite';
import { colour, highlighted, print, printable, printJson } from '../terminal';
import { seekWitnesses } from './witness';

interface UnitTestFlags extends ProjectFlags {
  readonly finding?: string;
  readonly write?: boolean;
}

type Result = { readonly finding: string; readonly model: string; readonly rule: string } & (
  | { readonly status: 'untestable'; readonly reason: string }
  | {
      readonly status: 'proposed' | 'written' | 'exists';
      readonly name: string;
      readonly path: string;
      readonly yaml?: string;
    }
);

export function registerUnitTests(program: Command): void {
  reading(program, 'unit-tests', "turn findings' witnesses into dbt unit tests")
    .option('--finding <id|rule>', 'only the finding with this id, or those of this rule')
    .option('--write', "add the tests to the models' YAML files (default: only print them)")
    .action(runUnitTests);
}

async function runUnitTests(dir: string | undefined, flags: UnitTestFlags): Promise<void> {
  const opened = openFromFlags(dir, flags);
  const { analysis } = opened;
  const findings = checkProject(opened).findings.filter(
    ({ id, rule }) => flags.finding === undefined || [id, rule].includes(flags.finding),
  );
  if (flags.finding !== undefined && findings.length === 0)
    throw new Refusal(`--finding: no finding has the id or the rule "${flags.finding}".`);
  const outcomes = await seekWitnesses({ analysis, findings });
  const results: Result[] = [];
  for (const finding of findings) {
    const outcome = outcomes.get(finding);
    if (outcome) results.push(await resultOf(finding, outcome, analysis, flags.write ?? false));
  }
  if (flags.format === 'json') printJson({ schemaVersion: SCHEMA_VERSION, unitTests: results });
  else print([...results.toSorted(testsLast).flatMap(resultLines), tallyOf(results)]);
}

async function resultOf(
  finding: Finding,
  outcome: WitnessOutcome,
  analysis: Analysis,
  write: boolean,
): Promise<Result> {
  const { unitTestOf } = await import('../../witness/unit-test/save');
  const about = { finding: finding.id, model: finding.node.label, rule: finding.rule };
  const test =
    outcome.kind === 'found'
      ? unitTestOf({ ...finding, witness: outcome.witness }, analysis)
      : { reason: absenceText(outcome) };
  if ('reason' in test) return { ...about, status: 'untestable', reason: test.reason };
  const { name, file, change } = test;
  const place = { name, path: relativePath(analysis, file) };
  if (!change) return { ...about, status: 'exists', ...place };
  const { host } = analysis;
  const before = host.read(file)?.text;
  const after = applied(before ?? '', [change.edit]);
  if (write) rewrite(file, before, after);
  // The next test follows this one, written or not.
  host.setBuffer(file, after);
  const yaml = change.edit.text.replace(/\r\n?/g, '\n').replace(/^\n+|\n$/g, '');
  return { ...about, status: write ? 'written' : 'proposed', ...place, yaml };
}

/** Next to the tally, where they are seen. */
function testsLast(a: Result, b: Result): number {
  return Number(b.status === 'untestable') - Number(a.status === 'untestable');
}

function resultLines(result: Result): string[] {
  if (result.status === 'untestable')
    return [
      `${colour.dim('no test')} ${printable(result.model)} ${result.rule}: ${highlighted(result.reason)}`,
    ];
  const { status, name, path, yaml = '' } = result;
  const line = `${colour.green(status)} ${printable(name)} in ${colour.cyan(printable(path))}`;
  return status === 'proposed' ? [line, ...yaml.split('\n').map(printable), ''] : [line];
}

function tallyOf(results: readonly Result[]): string {
  const count = (wanted: Result['status']) =>
    results.filter(({ status }) => status === wanted).length;
  if (count('written') > 0)
    return `Wrote ${counted(count('written'), 'unit test')}. Each fails until its model is fixed: dbt test --select test_type:unit`;
  if (count('proposed') > 0) return `--write adds ${counted(count('proposed'), 'unit test')}.`;
  return 'There is no unit test to add.';
}
