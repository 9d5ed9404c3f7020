import fs from 'node:fs';
import type { Command } from 'commander';
import { counted, withThousands } from '../../../../shared/src/counted';
import { SCHEMA_VERSION } from '../../../../shared/src/report';
import { familiesNamed } from '../../judge/batches';
import { preview } from '../../judge/preview';
import { endpointOf } from '../../judge/provider';
import { judge, type JudgeOutcome, type JudgeRequest } from '../../judge/run';
import { setupOf, type Setup } from '../../judge/setup';
import { dollars } from '../../judge/tally';
import { didYouMean } from '../../text/nearest';
import { FAMILIES } from '../../workspace/judged/families';
import { judgedIn } from '../../workspace/judged/judged';
import { reading } from '../command';
import { EXIT, Refusal } from '../exit';
import { parseDollars } from '../flag-values';
import { familyHelp, familyNotes, outcomeText, previewText } from './judge-text';
import {
  faultText,
  openFromFlags,
  requireCoverage,
  warnOfBrokenFiles,
  type ProjectFlags,
} from '../open';
import { CLEAR_LINE, print, printJson, warn } from '../terminal';

interface JudgeFlags extends ProjectFlags {
  readonly printState?: boolean;
  readonly maxSpend?: number;
}

/** A terminal's line overwrites itself. A log keeps every one. */
const PROGRESS_MS = process.stderr.isTTY ? 100 : 10_000;

export function registerJudge(program: Command): void {
  reading(program, 'judge', 'ask a judging model what no parser can tell (this sends text out)')
    .usage('[options] [family...] [dir]')
    .allowExcessArguments()
    .option('--print-state', 'print what would be sent and its cost, and send nothing')
    .option('--max-spend <usd>', 'the most to spend (default: judge.max_spend_usd)', parseDollars)
    .addHelpText('after', familyHelp)
    .action((_: unknown, flags: JudgeFlags, { args }: Command) => runJudge(args, flags));
}

async function runJudge(words: readonly string[], flags: JudgeFlags): Promise<void> {
  const { dir, families } = parseWords(words);
  const opened = openFromFlags(dir, flags);
  const { analysis } = opened;
  const request = { ...opened, families, maxSpendUsd: flags.maxSpend };
  const setup = setupOf(request);
  const { obstacle, notes } = setup.provider;
  if (obstacle !== undefined && !flags.printState) throw new Refusal(obstacle);

  for (const note of [...familyNotes(familiesNamed(families)), ...notes]) warn(note);
  const { unread } = requireCoverage(opened);
  if (unread > 0)
    warn(`${counted(unread, 'model')} could not be read. \`grainline check\` says why.`);
  warnOfBrokenFiles(analysis);
  for (const fault of judgedIn(analysis).faults()) warn(faultText(analysis, fault));
  await (flags.printState ? printState : send)(request, setup, flags);
}

async function printState(request: JudgeRequest, setup: Setup, flags: JudgeFlags): Promise<void> {
  const result = await preview(request);
  const url = endpointOf(setup.provider);
  for (const fault of result.faults) warn(fault);
  if (flags.format === 'json') printJson({ schemaVersion: SCHEMA_VERSION, url, ...result });
  else print(previewText(result, url, setup.capUsd));
}

async function send(request: JudgeRequest, setup: Setup, flags: JudgeFlags): Promise<void> {
  const { model, provider, capUsd } = setup;
  warn(`asking ${model} at ${provider.baseUrl}, for at most ${dollars(capUsd)}.`);
  const interrupt = new AbortController();
  const cancel = () => {
    interrupt.abort();
  };
  // A second Ctrl-C finds no listener, and ends the process at once.
  process.once('SIGINT', cancel);
  const outcome = await judge({ ...request, signal: interrupt.signal, onProgress: progress() });
  process.off('SIGINT', cancel);
  if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);

  for (const fault of outcome.faults) warn(fault);
  if (flags.format === 'json') printJson({ schemaVersion: SCHEMA_VERSION, model, ...outcome });
  else print(outcomeText(outcome));
  process.exitCode = exitOf(outcome);
}

/** A few bad answers are left for the next run. A run that got none has failed. */
function exitOf({ stoppedBy, answered, cached, faults }: JudgeOutcome): number {
  if (stoppedBy === 'cancel') return EXIT.interrupted;
  const hasFailed = stoppedBy === 'refusal' || (faults.length > 0 && answered + cached === 0);
  return hasFailed ? EXIT.refused : EXIT.done;
}

function progress(): NonNullable<JudgeRequest['onProgress']> {
  let shown = Date.now();
  return ({ done, total, spentUsd }) => {
    if (Date.now() - shown < PROGRESS_MS) return;
    shown = Date.now();
    const text = `${withThousands(done)} of ${counted(total, 'question')}, ${dollars(spentUsd)}`;
    if (process.stderr.isTTY) process.stderr.write(`${CLEAR_LINE}${text}`);
    else warn(text);
  };
}

/** A family's name is always the family: a folder of that name is written `./name`. */
function parseWords(words: readonly string[]): { dir: string | undefined; families: string[] } {
  const known = FAMILIES.map(({ name }) => name);
  const others = words.filter((word) => !known.includes(word));
  const unknown = others.find((word) => /^[\w-]+$/.test(word) && !fs.existsSync(word));
  if (unknown !== undefined) {
    throw new Refusal(
      `"${unknown}" is neither a family nor a folder.${didYouMean(unknown, known)} ` +
        `The families are ${known.join(', ')}.`,
    );
  }
  if (others.length > 1) throw new Refusal(`name one folder, not ${others.join(' and ')}.`);
  return { dir: others[0], families: words.filter((word) => known.includes(word)) };
}
