import {
  WorkDoneProgress,
  type CancellationToken,
  type Connection,
  type WorkDoneProgressBegin,
  type WorkDoneProgressEnd,
  type WorkDoneProgressReport,
} from 'vscode-languageserver';
import { counted } from '../../../shared/src/counted';
import type { JudgePlan, JudgeResult, JudgeScope } from '../../../shared/src/judge-requests';
import type { ParamsOf } from '../../../shared/src/protocol';
import { USES_KEY } from '../../../shared/src/trust';
import { familiesNamed, isRestedOn } from '../judge/batches';
import { preview, type Preview } from '../judge/preview';
import { endpointOf } from '../judge/provider';
import { judge, type JudgeRequest } from '../judge/run';
import { setupOf } from '../judge/setup';
import { dollars } from '../judge/tally';
import type { Analysis } from '../workspace/analysis';
import { capitalised } from './features/wording';
import { answer, signalOf } from './requests';
import type { Session } from './session';
import { fileOf } from './uris';

/** The only part of the server that can call out, and only in answer to `grainline/judge`. */
export function registerJudging(connection: Connection, session: () => Session): void {
  const running = new Set<string>();
  answer(connection, 'judgePlan', (scope, token) => planOf(requestOf(session(), scope, token)));
  answer(connection, 'judgeState', async (scope, token) => {
    const request = requestOf(session(), scope, token);
    const url = endpointOf(setupOf(request).provider);
    return `${JSON.stringify({ url, ...summaryFirst(await preview(request)) }, null, 2)}\n`;
  });
  answer(connection, 'judge', async (params, token) => {
    const request = requestOf(session(), params, token);
    const { project } = request.analysis;
    if (!params.consent && !project.settings().judge.enabled)
      throw new Error('Judging needs your consent, or `judge.enabled` in grainline.yml.');
    // Two runs would ask the same questions, and each spend up to the cap.
    if (running.has(project.root)) throw new Error('This project is being judged already.');
    running.add(project.root);
    try {
      return await run(request, params, connection);
    } finally {
      running.delete(project.root);
      session().recheck();
    }
  });
}

function requestOf(session: Session, scope: JudgeScope, token: CancellationToken): JudgeRequest {
  session.trust.require(USES_KEY);
  const { analysis } = session.projectAt(scope.project);

  const signal = AbortSignal.any([signalOf(token), session.trust.whileTrusted(), session.stopped]);
  const { families, editor } = scope;
  return { analysis, nodes: nodesOf(analysis, scope.uri), families, editor, signal };
}

function nodesOf(analysis: Analysis, uri: string | undefined) {
  if (uri === undefined) return analysis.checked();
  const nodes = analysis.checked().filter(({ file }) => file === fileOf(uri));
  if (nodes.length === 0) throw new Error('That file is not an enabled model of this project.');
  return nodes;
}

async function planOf(request: JudgeRequest): Promise<JudgePlan> {
  const { provider, model, capUsd } = setupOf(request);
  const { requests, questions, cached, estimatedUsd, provisional, faults } = await preview(request);
  return {
    enabled: request.analysis.project.settings().judge.enabled,
    provider: provider.name,
    baseUrl: provider.baseUrl,
    model,
    keyFrom: provider.key?.from,
    obstacle: provider.obstacle && capitalised(provider.obstacle),
    notes: [...provider.notes, ...faults],
    families: familiesNamed(request.families).map((family) => ({
      name: family.name,
      summary: family.summary,
      restedOn: isRestedOn(family),
      questions: requests
        .filter((each) => each.family === family.name)
        .reduce((sum, { body }) => sum + Object.keys(body.questions).length, 0),
      provisional: provisional.some((each) => each.family === family.name),
    })),
    questions,
    cached,
    estimate: dollars(estimatedUsd),
    cap: dollars(capUsd),
  };
}

function summaryFirst({ requests, ...summary }: Preview) {
  return { ...summary, requests };
}

/** Faster than this cannot be read. */
const PROGRESS_MS = 100;

async function run(
  request: JudgeRequest,
  { workDoneToken: token }: ParamsOf<'judge'>,
  connection: Connection,
): Promise<JudgeResult> {
  const tell = (value: WorkDoneProgressBegin | WorkDoneProgressReport | WorkDoneProgressEnd) => {
    if (token !== undefined) void connection.sendProgress(WorkDoneProgress.type, token, value);
  };
  let told = 0;
  const onProgress: JudgeRequest['onProgress'] = ({ done, total, spentUsd }) => {
    if (total === 0 || Date.now() - told < PROGRESS_MS) return;
    told = Date.now();
    const message = `${done} of ${counted(total, 'question')}, ${dollars(spentUsd)}`;
    tell({ kind: 'report', message, percentage: Math.floor((100 * done) / total) });
  };
  tell({ kind: 'begin', title: 'Judging', percentage: 0 });
  try {
    const outcome = await judge({ ...request, onProgress });
    const { answered, cached, unanswered, spentUsd, stoppedBy, summary, faults } = outcome;
    return { answered, cached, unanswered, spentUsd, stoppedBy, summary, faults: [...faults] };
  } finally {
    tell({ kind: 'end' });
  }
}
