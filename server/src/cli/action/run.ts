import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { isGrainChange } from '../../witness/show/witnesses';
import type { Conventions } from '../../conventions/conventions';
import { openBaseline } from '../../workspace/comparison/baseline';
import { Repository } from '../../workspace/history/repository';
import { changesMarkdown } from '../changes/change-markdown';
import { diffText } from '../changes/change-text';
import { checkoutPaths } from '../checkout';
import { compareProject, reachesGate } from '../changes/compare';
import { diffReport } from '../changes/diff-json';
import { EXIT } from '../exit';
import { githubReport } from '../check/github';
import { openFromFlags, type Opened } from '../open';
import { conventionsOf, requireValid } from '../check/open-conventions';
import { checkProject, reachesSeverity, type Checked } from '../check/report';
import { sarifReport } from '../check/sarif';
import { print, printable } from '../terminal';
import { seekWitnesses } from '../check/witness';
import { baseOf } from './base';
import { ApiError, keepComment } from './comment';
import { eventFrom, inputsFrom, type Inputs, type WorkflowEvent } from './inputs';

type Env = NodeJS.ProcessEnv;

/** Of findings, and of changes. A comment has room for fewer still. */
const MAX_WITNESSES = 50;

/** Compares and checks in one analysis, and reports in every place that a workflow has. */
export async function runAction(env: Env): Promise<void> {
  const [inputs, event] = [inputsFrom(env), eventFrom(env)];
  const opened = openFromFlags(inputs['project-dir'], { ...inputs, format: 'github' });
  const { analysis } = opened;
  const { root } = analysis.project;
  const base = inputs.baseline ?? baseOf(event, env.GITHUB_EVENT_NAME ?? '', root);
  const baseline = openBaseline(analysis, base ?? 'HEAD', { findings: true });
  const bare = compareProject(opened, baseline, inputs.select);
  const conventions = await conventionsOf(opened);
  // In a repository's first commit, every finding is new.
  const checked = checkProject(opened, base === undefined ? undefined : baseline, conventions);
  const { changes, gaps } = bare;
  const { findings } = checked;
  const witnesses = inputs.witness
    ? await seekWitnesses({
        ...bare,
        findings: findings.slice(0, MAX_WITNESSES),
        changes: changes.filter(isGrainChange).slice(0, MAX_WITNESSES),
      })
    : undefined;
  const compared = { ...bare, witnesses };

  const pause = randomUUID();
  print([`::stop-commands::${pause}`, ...diffText(compared), `::${pause}::`]);
  // What was already unreadable is not this change's doing.
  print(githubReport({ ...checked, coverage: { ...checked.coverage, gaps } }));

  const pathOf = checkoutPaths(analysis);
  const project = pathOf(root);
  const head = baseline.commit && Repository.around(root).repository.lookUp('HEAD');
  const text = changesMarkdown(compared, {
    findings,
    project: project === '' ? undefined : project,
    link: (file, line) => addressOf(env, head, pathOf(file), line),
  }).join('\n');
  append(env.GITHUB_STEP_SUMMARY, text);

  // Several projects, or several selections of one, each keep their own comment and alerts.
  const key = createHash('sha256')
    .update(JSON.stringify([project, inputs.select, inputs.target, inputs.vars]))
    .digest('hex')
    .slice(0, 12);
  const folder = fs.mkdtempSync(path.join(env.RUNNER_TEMP ?? os.tmpdir(), 'grainline-'));
  const written = (name: string, value: unknown) => {
    fs.writeFileSync(path.join(folder, name), `${JSON.stringify(value, null, 2)}\n`);
    return path.join(folder, name);
  };
  const outputs = {
    major: changes.filter(({ level }) => level === 'major').length,
    minor: changes.filter(({ level }) => level === 'minor').length,
    findings: findings.length,
    'diff-file': written('diff.json', diffReport(compared)),
    'sarif-file': inputs['upload-sarif']
      ? written('grainline.sarif', sarifReport(withOldFindings(opened, checked, conventions)))
      : '',
    category: `grainline-${key}`,
  };
  for (const [name, value] of Object.entries(outputs))
    append(env.GITHUB_OUTPUT, `${name}=${value}`);

  const isNews = findings.length + gaps.length > 0 || changes.some(({ level }) => level !== 'none');
  await comment(env, inputs, event, { marker: `<!-- grainline:${key} -->`, text, isNews });

  if (reachesSeverity(checked, inputs['fail-on']))
    fail(`A new finding reached \`fail-on: ${inputs['fail-on']}\`.`);
  if (reachesGate(compared, inputs['fail-on-change']))
    fail(`A change reached \`fail-on-change: ${inputs['fail-on-change']}\`.`);
  if (conventions) requireValid(conventions, opened);
}

/** A comment that cannot be posted fails nothing: the job's summary has the same text. */
async function comment(
  env: Env,
  { comment: wanted, token }: Inputs,
  { pull_request: request }: WorkflowEvent,
  content: Parameters<typeof keepComment>[1],
): Promise<void> {
  const { GITHUB_API_URL: api, GITHUB_REPOSITORY: repository } = env;
  if (!wanted || !request || !api || !repository) return;
  const instead = "The report is in the job's summary.";
  if (token === undefined) {
    annotate('notice', `There is no token to comment with. ${instead}`);
    return;
  }
  try {
    await keepComment({ api, repository, token, number: request.number }, content);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (error.status === 403 || error.status === 404) {
      const cause = 'the job lacks `pull-requests: write`, or the pull request is from a fork';
      annotate('notice', `The token may not comment: ${cause}. ${instead}`);
    } else annotate('warning', `The comment was not posted: ${error.message}. ${instead}`);
  }
}

/** Code scanning closes every alert that an upload leaves out, and tells the new ones itself. */
function withOldFindings(opened: Opened, fresh: Checked, conventions?: Conventions): Checked {
  const all = checkProject(opened, undefined, conventions);
  const known = new Set(all.findings.map(({ id }) => id));
  return {
    ...all,
    findings: [...all.findings, ...fresh.findings.filter(({ id }) => !known.has(id))],
  };
}

function addressOf(
  env: Env,
  commit: string | undefined,
  file: string,
  line: number,
): string | undefined {
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: repository } = env;
  if (!server || !repository || !commit || file.startsWith('../')) return undefined;
  const encoded = file.split('/').map(encodeURIComponent).join('/');
  const safe = encoded.replaceAll('(', '%28').replaceAll(')', '%29');
  return `${server}/${repository}/blob/${commit}/${safe}#L${line}`;
}

function fail(message: string): void {
  annotate('error', message);
  process.exitCode = EXIT.gated;
}

function annotate(level: 'notice' | 'warning' | 'error', message: string): void {
  print([`::${level} title=Grainline::${printable(message.replaceAll('%', '%25'))}`]);
}

function append(file: string | undefined, line: string): void {
  if (file) fs.appendFileSync(file, `${line}\n`);
}
