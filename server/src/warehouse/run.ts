import fs from 'node:fs';
import type { Project } from '../project/project';
import { MAX_TEMPLATE_BYTES, nextBatch, readsEphemeral, type Batch } from './batch';
import { argumentsOf, environment, scratchFolder, type DbtOptions } from './dbt-command';
import { errorText, eventOf } from './dbt-log';
import { findDbt, invoke } from './dbt-process';
import { WarehouseError } from './error';
import type { Failure, Outcome, Query, Results } from './query';

export interface RunOptions extends DbtOptions {
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
}

export interface Progress {
  readonly done: number;
  readonly total: number;
  /** The label of the query that is running. Undefined while dbt starts. */
  readonly running: string | undefined;
}

export const DEFAULT_TIMEOUT_SECONDS = 300;
/** A short limit is meant for the scans. A large project takes dbt this long to parse. */
const MIN_START_SECONDS = 120;

/**
 * Runs queries through the user's `dbt show`. One that fails or times out costs only itself, and a
 * cancelled run keeps its answers. It throws a `WarehouseError` if dbt never gets to connect.
 */
export async function runQueries(
  project: Project,
  queries: readonly Query[],
  options: RunOptions = {},
): Promise<Results> {
  const outcomes = new Map<string, Outcome>();
  if (queries.length === 0) return { outcomes, cancelled: false };
  const program = findDbt(options.dbt, options.env ?? process.env);
  const scratch = scratchFolder(project);
  const remove = () => {
    fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  };
  const run: Run = { project, options, program, scratch, outcomes, total: queries.length };
  process.once('exit', remove);
  try {
    await settle(run, inRunningOrder(queries, project));
  } finally {
    process.off('exit', remove);
    remove();
  }
  for (const { id } of queries)
    if (!outcomes.has(id)) outcomes.set(id, { kind: 'not_run', message: 'cancelled' });
  return { outcomes, cancelled: options.signal?.aborted === true, target: run.target };
}

/** How often dbt is started if nothing fails. */
export function startsFor(project: Project, queries: readonly Query[]): number {
  let starts = 0;
  for (let rest = inRunningOrder(queries, project); rest.length > 0; starts++)
    rest = rest.slice(nextBatch(rest, project, false).queries.length);
  return starts;
}

interface Run {
  readonly project: Project;
  readonly options: RunOptions;
  readonly program: string;
  readonly scratch: string;
  readonly total: number;
  readonly outcomes: Map<string, Outcome>;
  /** Set once dbt has connected. */
  target?: string;
}

function inRunningOrder(queries: readonly Query[], project: Project): Query[] {
  const alone = (query: Query) => Number(readsEphemeral(query, project));
  return queries.toSorted((a, b) => alone(a) - alone(b));
}

async function settle(run: Run, queries: readonly Query[]): Promise<void> {
  const { outcomes, options } = run;
  for (;;) {
    const pending = queries.filter(({ id }) => !outcomes.has(id));
    const [first] = pending;
    if (!first || options.signal?.aborted) return;
    const wary = [...outcomes.values()].some(({ kind }) => kind === 'failed');
    const batch = nextBatch(pending, run.project, wary);
    if (Buffer.byteLength(batch.template) > MAX_TEMPLATE_BYTES) {
      const message = 'the query is too long for a command line: run it by hand with --emit';
      outcomes.set(first.id, { kind: 'failed', message });
      continue;
    }
    const { connected, blamesTemplate, failure } = await show(run, batch);
    const stuck = batch.queries.find(({ id }) => !outcomes.has(id));
    if (!stuck || options.signal?.aborted) continue;
    if (connected || (blamesTemplate && batch.queries.length === 1)) {
      outcomes.set(stuck.id, failure);
    } else if (blamesTemplate) {
      // dbt does not know one of the refs, and refuses the whole template.
      const half = Math.ceil(batch.queries.length / 2);
      await settle(run, batch.queries.slice(0, half));
    } else if (run.target === undefined) {
      throw new WarehouseError(`dbt could not run a query: ${failure.message}`);
    } else {
      for (const { id } of pending) outcomes.set(id, { ...failure, kind: 'not_run' });
    }
  }
}

/** One call of dbt. It records the answers, and says why the rest got none. */
async function show(run: Run, batch: Batch) {
  const { program, project, scratch, options, outcomes, total } = run;
  const limit = options.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
  const env = environment(options.env ?? process.env);
  const waiting = [...batch.queries];
  const said = { error: [] as string[], text: [] as string[] };
  const state: { connected: boolean; timedOutAfter?: number } = { connected: false };
  const stop = new AbortController();
  const abort = () => {
    stop.abort();
  };
  let timer: NodeJS.Timeout | undefined;
  const advance = () => {
    const running = state.connected ? waiting[0]?.label : undefined;
    const seconds = running === undefined ? Math.max(limit, MIN_START_SECONDS) : limit;
    clearTimeout(timer);
    timer = setTimeout(() => {
      state.timedOutAfter = seconds;
      abort();
    }, seconds * 1000);
    if (!state.connected || running !== undefined)
      options.onProgress?.({ done: outcomes.size, total, running });
  };
  const answer = (outcome: Outcome) => {
    const query = waiting.shift();
    if (query) outcomes.set(query.id, outcome);
    advance();
  };
  const onLine = (line: string) => {
    const event = eventOf(line);
    if (!event || stop.signal.aborted) return;
    if (event.kind === 'ready') {
      [state.connected, run.target] = [true, event.target];
      advance();
    } else if ('text' in event) said[event.kind].push(event.text);
    else if (!('rows' in event)) answer({ kind: 'failed', message: NO_ANSWER[event.kind] });
    else if (batch.shown === (event.kind === 'shown')) answer({ kind: 'rows', rows: event.rows });
  };

  options.signal?.addEventListener('abort', abort);
  const args = argumentsOf(batch.template, project, scratch, options);
  const ended = invoke({ program, args, cwd: project.root, env, signal: stop.signal, onLine });
  advance();
  const code = await ended.finally(() => {
    clearTimeout(timer);
    options.signal?.removeEventListener('abort', abort);
  });

  const errors = said.error.length > 0 ? said.error : said.text.slice(-LAST_LINES);
  const failure: Failure =
    state.timedOutAfter === undefined
      ? { kind: 'failed', message: errorText(errors, env) || `dbt gave no answer (exit ${code})` }
      : { kind: 'timed_out', message: `no answer in ${state.timedOutAfter} s` };
  const blamesTemplate = errors.some((text) =>
    /parsing inline query|inline.* depends on a/i.test(text),
  );
  return { connected: state.connected, blamesTemplate, failure };
}

/** A traceback or a usage error ends with its cause. */
const LAST_LINES = 3;
const NO_ANSWER = {
  absent: 'it is not built in this target',
  garbled: "dbt's answer could not be read",
};
