// What `feeds` and `adjudicate` share: their choice of tables, and the judging of what they read.
import { JudgeError } from '../../judge/error';
import { preview } from '../../judge/preview';
import { endpointOf } from '../../judge/provider';
import { judge } from '../../judge/run';
import { setupOf } from '../../judge/setup';
import { dollars } from '../../judge/tally';
import type { Node } from '../../project/node';
import type { Analysis } from '../../workspace/analysis';
import type { Family } from '../../workspace/judged/family';
import { EXIT, Refusal } from '../exit';
import { previewText } from '../judging/judge-text';
import { openFromFlags, warnOfBrokenFiles } from '../open';
import { warn } from '../terminal';
import type { WarehouseFlags } from './warehouse';

export interface RowFlags extends WarehouseFlags {
  readonly printState?: boolean;
  readonly maxSpend?: number;
}

/** `--select` may pick sources and seeds here. `picked` is undefined without it. */
export function openTables(dir: string | undefined, { select, ...flags }: RowFlags) {
  const { analysis } = openFromFlags(dir, flags);
  const { project } = analysis;
  if (flags.printState && !project.settings().judge.send_rows)
    throw new Refusal('--print-state: nothing would be sent, as judge.send_rows is off.');
  warnOfBrokenFiles(analysis);
  if (select === undefined) return { analysis, picked: undefined };
  const selected = project.select(select);
  if ('error' in selected) throw new Refusal(`--select: ${selected.error}`);
  const picked = project.nodes().filter(({ id }) => selected.nodes.has(id));
  if (picked.length === 0) throw new Refusal(`--select: "${select}" picks no table.`);
  return { analysis, picked };
}

export interface Judging {
  /** For the JSON report. */
  readonly report?: object;
  readonly lines: readonly string[];
}

/** What was counted stands without a judge, so a fault here is told and ends nothing. */
export async function judgeRows(
  analysis: Analysis,
  nodes: readonly Node[],
  family: Family,
  flags: RowFlags,
): Promise<Judging> {
  if (!analysis.project.settings().judge.send_rows || nodes.length === 0) return { lines: [] };
  const request = {
    analysis,
    nodes,
    exactly: true,
    families: [family.name],
    maxSpendUsd: flags.maxSpend,
  };
  try {
    const { provider, model, capUsd } = setupOf(request);
    for (const note of provider.notes) warn(note);
    if (flags.printState) {
      const [shown, url] = [await preview(request), endpointOf(provider)];
      return { report: { url, ...shown }, lines: previewText(shown, url, capUsd) };
    }
    if (provider.obstacle !== undefined) {
      warn(`nothing was judged: ${provider.obstacle}`);
      return { lines: [] };
    }
    warn(`sending values to ${model} at ${provider.baseUrl}, for at most ${dollars(capUsd)}.`);
    const outcome = await judge(request);
    for (const fault of outcome.faults) warn(fault);
    if (outcome.stoppedBy === 'refusal') process.exitCode = EXIT.refused;
    return { report: outcome, lines: [outcome.summary] };
  } catch (error) {
    if (!(error instanceof JudgeError)) throw error;
    warn(`nothing was judged: ${error.message}`);
    process.exitCode = EXIT.refused;
    return { lines: [] };
  }
}
