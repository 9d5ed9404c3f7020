import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Connection } from 'vscode-languageserver';
import type { RulingParams } from '../../../shared/src/review-requests';
import type { Analysis } from '../workspace/analysis';
import type { Finding } from '../workspace/findings/findings';
import { judgedIn } from '../workspace/judged/judged';
import { ReviewQueue } from '../workspace/review/queue';
import type { OpenProject } from '../workspace/workspace';
import { answer } from './requests';
import { showVerdicts } from './review';
import { SLICE_MS } from './scheduler';
import type { Session } from './session';

/** Answers the review panel, from the findings that the editor shows. */
export function registerReview(connection: Connection, session: () => Session): void {
  answer(connection, 'reviewQueue', async ({ project: root }) => {
    const project = session().projectAt(root);
    if (!session().settled) return null;
    // Like the findings of other files, the queue waits for a save, and costs typing nothing.
    const kept = queues.get(project.analysis);
    const { queue } = kept?.sweeps === session().sweeps ? kept : await inSlices(session(), project);
    return { items: queue.items(), progress: queue.progress() };
  });
  answer(connection, 'reviewCards', async ({ project, ids }) => {
    const { hasWitnesses } = await import('../witness/find');
    const { queue } = presentQueue(session(), session().projectAt(project));
    return ids
      .flatMap((id) => queue.card(id) ?? [])
      .map((card) => ({ ...card, hasWitness: hasWitnesses(card.item.rule ?? '') }));
  });
  answer(connection, 'reviewVerdict', (params) => rule(session(), params));
}

interface Kept {
  readonly queue: ReviewQueue;
  readonly sweeps: number;
  /** All that the queue was made from, except verdicts, which it reads for itself. */
  readonly inputs: string;
}

const queues = new WeakMap<Analysis, Kept>();

/** Posing a judged project's questions reads every model, which should keep no hover waiting. */
async function inSlices(session: Session, project: OpenProject): Promise<Kept> {
  const judged = judgedIn(project.analysis);
  let until = performance.now() + SLICE_MS;
  for (const node of project.analysis.checked()) {
    judged.of(node);
    if (performance.now() < until) continue;
    await nextTurn();
    until = performance.now() + SLICE_MS;
  }
  return presentQueue(session, project);
}

function presentQueue(session: Session, { analysis, findings: source }: OpenProject): Kept {
  const found = session.publisher.board
    .all()
    .filter((each) => each.analysis === analysis)
    .map(({ finding, span: { start, end } }) => ({
      ...finding,
      place: { file: finding.place.file, start, end },
    }));
  const inputs = [session.edits, ...found.map(signatureOf).sort()].join('\n');
  const before = queues.get(analysis);
  const same = before?.inputs === inputs;
  const queue = same ? before.queue : new ReviewQueue(source, found);
  const kept = { queue, inputs, sweeps: session.sweeps };
  queues.set(analysis, kept);
  // The client's list is of the earlier queue.
  if (before && !same) session.publisher.flush();
  return kept;
}

function signatureOf({ id, evidence, severity, place, message, suppressedBy }: Finding): string {
  const silenced = suppressedBy !== undefined && suppressedBy.kind !== 'verdict';
  return [id, evidence, severity, place.start, silenced, message].join(' ');
}

function rule(session: Session, { project: root, undo, ...ruled }: RulingParams): null {
  const project = session.projectAt(root);
  const { queue } = presentQueue(session, project);
  if (undo) {
    const item = queue.card(ruled.id)?.item;
    // Were the verdict to be undone never saved, this would withdraw someone's earlier one.
    if (item && item.ruling !== ruled.verdict) throw new Error('That verdict is not in force.');
    if (ruled.all) queue.restore(ruled.id);
    else queue.undo(ruled.id);
  } else queue.record(ruled, 'human');
  showVerdicts(session, project, queue.findingsOf(ruled.id));
  return null;
}
