import { setImmediate as nextTurn } from 'node:timers/promises';
import { messageOf } from '../../../shared/src/message-of';
import type { Node } from '../project/node';
import type { Analysis } from '../workspace/analysis';
import { FAMILIES, isRestedOn } from '../workspace/judged/families';
import type { Family, Posed } from '../workspace/judged/family';
import { judgedIn, type PosedAsk } from '../workspace/judged/judged';
import { hasSql } from '../workspace/model';
import { JudgeError } from './error';
import { bodyOf, tokensOf, wireQuestion, type Body } from './protocol';
import type { Setup } from './setup';

export { isRestedOn };

/** The questions of one call. */
export interface Batch extends PosedAsk {
  readonly node: Node;
}

/** What is left to ask. A question that several nodes share is counted, and asked, once. */
export interface Pending {
  readonly batches: readonly Batch[];
  /** Over the token limit even when asked alone. */
  readonly oversized: readonly Batch[];
  readonly cached: readonly Posed[];
  readonly faults: readonly string[];
}

export interface Scope {
  readonly analysis: Analysis;
  readonly nodes: readonly Node[];
  /** Leaves out the sources and seeds that would go with `nodes`. */
  readonly exactly?: boolean | undefined;
  readonly signal?: AbortSignal | undefined;
}

export function familiesNamed(names: readonly string[] | undefined): readonly Family[] {
  const known = FAMILIES.map(({ name }) => name);
  const unknown = names?.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new JudgeError(`"${unknown}" is not a family. They are ${known.join(', ')}.`);
  }
  return names?.length ? FAMILIES.filter(({ name }) => names.includes(name)) : FAMILIES;
}

/** Asking for nothing but what may not be sent must not look like a run with nothing left to ask. */
export function familiesToAsk(names: readonly string[] | undefined, { project }: Analysis) {
  const families = familiesNamed(names).filter(
    ({ isUsual }) => Boolean(names?.length) || (isUsual?.(project.settings()) ?? true),
  );
  if (project.settings().judge.send_rows || !families.every(({ sendsRows }) => sendsRows))
    return families;
  throw new JudgeError(
    `${families.map(({ name }) => name).join(' and ')} would send values from your warehouse. ` +
      'To allow that, set judge.send_rows: true in grainline.yml.',
  );
}

/**
 * Groups the families so that each needs only the answers of earlier groups. Those that no finding
 * rests on go last, so that a cap cuts them first.
 */
export function roundsOf(families: readonly Family[]): Family[][] {
  const rounds: Family[][] = [];
  for (const family of families.toSorted((a, b) => idleness(a) - idleness(b))) {
    const needed = rounds.findLastIndex((round) =>
      round.some(({ name }) => family.after?.includes(name)),
    );
    const earliest = isRestedOn(family) ? 0 : rounds.length - 1;
    (rounds[Math.max(needed + 1, earliest)] ??= []).push(family);
  }
  return rounds;
}

/** It goes node by node, so that the families share each node's plan. */
export async function pendingIn(
  { analysis, nodes, exactly, signal }: Scope,
  families: readonly Family[],
  setup: Setup,
): Promise<Pending> {
  const judged = judgedIn(analysis);
  const batches: Batch[] = [];
  const oversized: Batch[] = [];
  const cached: Posed[] = [];
  const faults: string[] = [];
  const seen = new Set<string>();
  const onRows = families.filter(({ sendsRows }) => sendsRows);
  const maySend = onRows.length > 0 && analysis.project.settings().judge.send_rows;
  const tables = new Set(maySend && !exactly ? tablesBeside(nodes, analysis) : []);
  for (const node of [...nodes, ...tables]) {
    const steps = analysis.prepare(node.id);
    do await nextTurn();
    while (!signal?.aborted && !steps.next().done);
    if (signal?.aborted) break;
    const asked = tables.has(node) ? onRows : families;
    for (const ask of asked.flatMap((family) => asksOn(node, family))) {
      const open: Posed[] = [];
      for (const question of ask.questions) {
        if (seen.has(question.stateHash)) continue;
        seen.add(question.stateHash);
        (judged.isAnswered(question, setup.model) ? cached : open).push(question);
      }
      for (const batch of packed({ ...ask, node, questions: open }, setup)) {
        const fits = tokensOf(bodyFor(batch, setup.model)) <= setup.limits.maxTokens;
        (fits ? batches : oversized).push(batch);
      }
    }
  }
  batches.sort((a, b) => idleness(a.family) - idleness(b.family));
  return { batches, oversized, cached, faults };

  function asksOn(node: Node, family: Family): readonly PosedAsk[] {
    try {
      return judged.asks(node, family);
    } catch (error) {
      faults.push(`${family.name} on ${node.label}: internal error: ${messageOf(error)}`);
      return [];
    }
  }
}

/** Rows are kept of sources and seeds too. They go with their readers, or with the whole project. */
function tablesBeside(nodes: readonly Node[], analysis: Analysis): Node[] {
  const { project } = analysis;
  const given = new Set(nodes.map(({ id }) => id));
  const read = new Set(nodes.flatMap(({ id }) => project.parents(id)));
  const isWhole = analysis.checked().every(({ id }) => given.has(id));
  return project
    .nodes()
    .filter((node) => !hasSql(node) && !given.has(node.id) && (isWhole || read.has(node.id)));
}

function idleness(family: Family): number {
  return isRestedOn(family) ? 0 : 1;
}

export function bodyFor({ family, state, questions }: PosedAsk, model: string): Body {
  const instructions = questions.map((question) => question.instructions);
  return bodyOf(model, family, state, instructions);
}

/** What a question's id and punctuation add to a body. */
const TOKENS_PER_ID = 2;

/** Some servers count every question toward the limit, and not only the longest. */
function packed(whole: Batch, { model, limits }: Setup): Batch[] {
  if (whole.questions.length === 0) return [];
  const room = limits.maxTokens - tokensOf(bodyFor({ ...whole, questions: [] }, model));
  const groups: { questions: Posed[]; tokens: number }[] = [];
  for (const question of whole.questions) {
    const tokens = tokensOf(wireQuestion(whole.family, question.instructions)) + TOKENS_PER_ID;
    const last = groups.at(-1);
    if (last && last.questions.length < limits.maxQuestions && last.tokens + tokens <= room) {
      last.questions.push(question);
      last.tokens += tokens;
    } else groups.push({ questions: [question], tokens });
  }
  return groups.map(({ questions }) => ({ ...whole, questions }));
}
