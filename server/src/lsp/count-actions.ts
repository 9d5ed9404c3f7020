import fs from 'node:fs';
import path from 'node:path';
import {
  CodeActionKind,
  type CancellationToken,
  type CodeAction,
  type Connection,
} from 'vscode-languageserver';
import { z } from 'zod';
import { messageOf } from '../../../shared/src/message-of';
import { isCounted } from '../store/observations';
import { keysBehind } from '../warehouse/probe/behind';
import type { Probed } from '../warehouse/probe/count';
import { namesOf } from '../warehouse/probe/key';
import type { Progress } from '../warehouse/run';
import { countedWhen, flawOf } from '../workspace/observed/observed';
import type { Posted } from './board';
import { diagnosticOf } from './diagnostics';
import type { Session } from './session';
import { tell } from './tell';
import { uriOf } from './uris';

export const COUNT_KEY = 'grainline.countKey';

const STARTS_DBT = 'Counting a key starts dbt';
const countArguments = z.tuple([z.object({ project: z.string(), finding: z.string() })]);

/** "Count this key", on each fan-out whose join matches the rows of a table. */
export function countActions({ trust }: Session, touched: readonly Posted[]): CodeAction[] {
  if (trust.refusal(STARTS_DBT) !== undefined) return [];
  return touched.flatMap(({ analysis, finding, listed }) => {
    const keys = keysBehind(analysis, finding);
    if (keys.length === 0) return [];
    const named = keys.map((key) => `${key.node.label} (${namesOf(key).join(', ')})`);
    const title = `Count this key in the warehouse: ${named.join(' and ')}`;
    const argument = { project: uriOf(analysis.project.root), finding: finding.id };
    return {
      title,
      kind: CodeActionKind.QuickFix,
      diagnostics: [diagnosticOf(listed)],
      command: { title, command: COUNT_KEY, arguments: [argument] },
    };
  });
}

/** Runs the command of `countActions`, and tells the user how it went. */
export async function countKey(
  connection: Connection,
  session: Session,
  sent: unknown,
  token: CancellationToken,
): Promise<void> {
  const [{ project, finding: id }] = countArguments.parse(sent);
  session.trust.require(STARTS_DBT);
  const { analysis } = session.projectAt(project);
  const posted = session.publisher.board.find(analysis, id);

  const stop = new AbortController();
  const abort = () => {
    stop.abort();
  };
  const trusted = session.trust.whileTrusted();
  trusted.addEventListener('abort', abort);
  token.onCancellationRequested(abort);
  const progress = await connection.window.createWorkDoneProgress();
  progress.token.onCancellationRequested(abort);
  progress.begin('Counting a key', undefined, undefined, true);
  try {
    const { countKeysBehind } = await import('../warehouse/probe/count');
    const { target, vars } = analysis.options;
    const { probed } = await countKeysBehind(analysis, posted.finding, {
      dbt: dbtOfProject(analysis.project.root),
      target,
      vars: vars && JSON.stringify(vars),
      signal: stop.signal,
      onProgress({ running }: Progress) {
        progress.report(running === undefined ? 'starting dbt' : `scanning ${running}`);
      },
    });
    session.recheck();
    if (probed.length > 0) tell(connection, 'Info', plain(probed.map(sentenceOf).join(' ')));
  } catch (error) {
    tell(connection, 'Error', plain(`The key was not counted: ${messageOf(error)}`));
  } finally {
    trusted.removeEventListener('abort', abort);
    progress.done();
  }
}

/** An editor is seldom started from the shell in which the project's environment is active. */
function dbtOfProject(root: string): string | undefined {
  if (process.env.GRAINLINE_DBT) return undefined;
  const program = process.platform === 'win32' ? 'Scripts/dbt.exe' : 'bin/dbt';
  return ['.venv', 'venv']
    .map((folder) => path.join(root, folder, program))
    .find((file) => fs.existsSync(file));
}

function sentenceOf({ observation, note }: Probed): string {
  const key = `${observation.model} (${observation.columns.join(', ')})`;
  if (!isCounted(observation)) return `${key} could not be counted: ${note ?? ''}`;
  const found = {
    unique: 'is unique',
    has_nulls: `is unique but for ${flawOf(observation)}`,
    has_duplicates: `has ${flawOf(observation)}`,
  }[observation.result];
  return `${key} ${found}: ${countedWhen(observation)}.`;
}

/** A notification makes a link of `[text](address)`. */
function plain(text: string): string {
  return text.replaceAll('](', '] (');
}
