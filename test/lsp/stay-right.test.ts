// For a longer hunt: GRAINLINE_SEEDS=100-200 npx vitest run test/lsp/stay-right.test.ts
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, expect, test } from 'vitest';
import { Refusal } from '../../server/src/cli/exit';
import { openFromFlags } from '../../server/src/cli/open';
import { conventionsOf } from '../../server/src/cli/check/open-conventions';
import { checkProject, jsonReport } from '../../server/src/cli/check/report';
import type { Finding } from '../../shared/src/protocol';
import type { CheckReport, ReportFinding } from '../../shared/src/report';
import { Random } from '../facts/generate/random';
import { Day } from './day';
import { firstFiles } from './day-files';
import { cleanUp, HOOK_MS, type Editor } from './editor';
import { inRepository } from './repository';

const [FIRST, LAST = FIRST] = (process.env.GRAINLINE_SEEDS ?? '1-2').split('-').map(Number);
const STEPS = 30;
/** Longer than the watcher gathers news for, so that an answer from before it cannot pass. */
const WATCHER_MS = 80;
const PATIENCE_MS = 20_000;
/** These compare with the snapshot, which a cold check does not have. */
const AGAINST_SNAPSHOT = ['contract_changed', 'unversioned_breaking_change'];
/** `check` gives these as a gap, as a check that was not run, and on standard error. */
const NOT_FINDINGS = ['ref_cycle', 'convention_not_run', 'invalid_conventions'];

afterEach(cleanUp, HOOK_MS);

test.each(Array.from({ length: LAST - FIRST + 1 }, (_, index) => FIRST + index))(
  'through day %i of editing, the server shows what a cold check finds',
  async (seed) => {
    const random = new Random(seed);
    const editor = await inRepository(firstFiles(random));
    const day = new Day(editor, random);
    const outcomes = new Set<string>();
    for (let step = 0; step < STEPS || outcomes.size < 5; step++) {
      await day.step();
      const report = await coldCheck(editor.root);
      // An open file that cannot be read keeps what it showed, and so do its children.
      const unread = report?.coverage.gaps.filter(({ status }) => status === 'unread');
      if (!report || unread?.some(({ path }) => day.open.has(path))) continue;
      const expected = viewOfReport(report);
      outcomes.add(JSON.stringify(expected));
      await sleep(WATCHER_MS);
      await expect
        .poll(() => viewOfServer(editor, day.files), {
          timeout: PATIENCE_MS,
          interval: 20,
          message: `After:\n${day.log.slice(-25).join('\n')}\n`,
        })
        .toEqual(expected);
    }
    expect(editor.complaints).toEqual([]);
  },
  180_000,
);

/** Undefined if `check` refuses the project as it stands. */
async function coldCheck(root: string): Promise<CheckReport | undefined> {
  try {
    const opened = openFromFlags(root, { format: 'json' });
    return jsonReport(checkProject(opened, undefined, await conventionsOf(opened)));
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

function viewOfReport({ findings, suppressed, coverage }: CheckReport) {
  const at = ({ path, range: { start, end } }: Pick<ReportFinding, 'path' | 'range'>) =>
    `${path}:${start.line}:${start.column}-${end.line}:${end.column}`;
  return {
    findings: [...findings, ...suppressed]
      .map((it) =>
        lineOf(
          it,
          at(it),
          it.related.map((each) => `${at(each)} ${each.message}`),
        ),
      )
      .sort(),
    squiggles: findings.map((it) => `${at(it)} ${it.rule}`).sort(),
    coverage: coverageLines(coverage),
  };
}

async function viewOfServer(editor: Editor, files: ReadonlySet<string>) {
  const at = (path: string, { start, end }: Finding['range']) =>
    `${path}:${start.line + 1}:${start.character + 1}-${end.line + 1}:${end.character + 1}`;
  const { findings } = await editor.request('findings', {});
  const related = (it: Finding) =>
    it.related.map((each) => `${at(each.path, each.location.range)} ${each.message}`);
  return {
    findings: findings
      .filter(({ rule }) => !AGAINST_SNAPSHOT.includes(rule))
      .map((it) => lineOf(it, at(it.path, it.range), related(it)))
      .sort(),
    squiggles: [...new Set([...files, ...findings.map(({ path }) => path)])]
      .flatMap((file) => editor.diagnostics(file).map((it) => ({ file, ...it })))
      .filter(({ code }) => ![...AGAINST_SNAPSHOT, ...NOT_FINDINGS].includes(String(code)))
      .map(({ file, range, code }) => `${at(file, range)} ${code}`)
      .sort(),
    coverage: editor.projects.flatMap(coverageLines),
  };
}

function lineOf(finding: Finding | ReportFinding, place: string, related: string[]): string {
  const { rule, severity, id, message, suppressedBy } = finding;
  return [place, rule, severity, id, suppressedBy?.kind, message, ...related].join(' | ');
}

function coverageLines(coverage: CheckReport['coverage'] | Editor['projects'][number]): string[] {
  const { models, read, partial, unread, dialect, gaps } = coverage;
  return [
    JSON.stringify({ models, read, partial, unread, dialect }),
    ...gaps.map(({ path, status, reason }) => `${path} ${status} ${reason}`).sort(),
  ];
}
