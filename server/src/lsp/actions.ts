import {
  CodeActionKind,
  type ClientCapabilities,
  type CodeAction,
  type CodeActionParams,
  type Connection,
  type ServerCapabilities,
} from 'vscode-languageserver';
import * as z from 'zod';
import {
  SHOW_WITNESS,
  unitTestParamsSchema,
  witnessParamsSchema,
} from '../../../shared/src/witness-requests';
import { optingOut } from '../conventions/opt-out';
import { SUPPRESSION_RULES } from '../rules/suppression/theme';
import { applied, type FileFix } from '../text/edit';
import { Lines } from '../text/lines';
import type { Finding, Findings } from '../workspace/findings/findings';
import { fixesOf } from '../workspace/findings/fixes';
import { silencingFile, silencingLine, waiving } from '../workspace/findings/suppress';
import { settingsFileOf } from '../workspace/findings/waivers';
import { COUNT_KEY, countActions, countKey } from './count-actions';
import { diagnosticOf } from './diagnostics';
import { canCreateFiles, wantsQuickFixes, workspaceEdit } from './quick-fixes';
import { rangeOf } from './ranges';
import type { Session } from './session';
import { fileOf, uriOf } from './uris';
import { SAVE_UNIT_TEST, type WitnessActions } from './witness-actions';

/** Follows a waiver's edit: opens `grainline.yml` with the placeholder reason selected. */
const ASK_FOR_REASON = 'grainline.askForReason';

export const ACTION_CAPABILITIES: ServerCapabilities = {
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
  executeCommandProvider: { commands: [ASK_FOR_REASON, SHOW_WITNESS, SAVE_UNIT_TEST, COUNT_KEY] },
};

const position = z.object({ line: z.int(), character: z.int() });
const reasonArguments = z.tuple([z.string(), z.object({ start: position, end: position })]);

export function registerCommands(
  connection: Connection,
  session: () => Session,
  witnesses: WitnessActions,
): void {
  const askForReason = async (sent: unknown) => {
    const [uri, selection] = reasonArguments.parse(sent);
    const isSettings = session()
      .workspace.projects()
      .some(({ analysis }) => settingsFileOf(analysis.project) === fileOf(uri));
    if (isSettings) await connection.window.showDocument({ uri, selection, takeFocus: true });
  };
  connection.onExecuteCommand(async ({ command, arguments: sent }, token) => {
    if (command === SHOW_WITNESS) await witnesses.show(witnessParamsSchema.parse(sent?.[0]), token);
    else if (command === SAVE_UNIT_TEST)
      await witnesses.save(unitTestParamsSchema.parse(sent?.[0]));
    else if (command === COUNT_KEY) await countKey(connection, session(), sent, token);
    else await askForReason(sent);
    return null;
  });
}

/** Fixes come first, then witnesses and counts, then the ways to silence a finding. */
export async function codeActions(
  session: Session,
  { textDocument: { uri }, range, context }: CodeActionParams,
  client: ClientCapabilities,
  witnesses: WitnessActions,
): Promise<CodeAction[]> {
  const file = fileOf(uri);

  if (file === undefined || !wantsQuickFixes(context)) return [];
  session.catchUp(file);
  const offers = session.publisher.board.in(file).flatMap((posted) => {
    const { analysis, listed, span, lines } = posted;
    // One that was raised on the saved text has moved with the buffer since.
    const finding = { ...posted.finding, place: { ...span, file } };
    const touched =
      span.start <= lines.offsetAt(range.end) && lines.offsetAt(range.start) <= span.end;
    const project = session.workspace.projects().find((each) => each.analysis === analysis);
    if (!touched || finding.suppressedBy || !project) return [];
    const { findings } = project;
    const action = (fix: FileFix): CodeAction => ({
      title: fix.title,
      kind: CodeActionKind.QuickFix,
      diagnostics: [diagnosticOf(listed)],
      edit: workspaceEdit(fix.file === file ? uri : uriOf(fix.file), analysis.lines(fix.file), fix),
    });
    const fixes = fixesOf(finding, findings).map(action);
    if (SUPPRESSION_RULES.some(({ name }) => name === finding.rule))
      return { posted, fixes, others: [] };
    const comments = [
      optingOut(finding, findings),
      silencingLine(finding, findings),
      silencingFile(finding, findings),
    ];
    const others = [
      ...comments.filter((fix) => fix !== undefined).map(action),
      ...waiverAction(finding, findings, client, action),
    ];
    return { posted, fixes, others };
  });
  const touched = offers.map(({ posted }) => posted);
  const all = [
    ...offers.flatMap(({ fixes }) => fixes),
    ...(await witnesses.on(touched)),
    ...countActions(session, touched),
    ...offers.flatMap(({ others }) => others),
  ];
  // Two findings of one rule share their waiver, and often their comment.
  return [
    ...new Map(
      all.map((each) => [JSON.stringify([each.title, each.edit ?? each.command]), each]),
    ).values(),
  ];
}

function waiverAction(
  finding: Finding,
  findings: Findings,
  client: ClientCapabilities,
  action: (fix: FileFix) => CodeAction,
): CodeAction[] {
  const fix = waiving(finding, findings);

  if (!fix || (fix.creates && !canCreateFiles(client))) return [];
  const uri = uriOf(fix.file);
  const after = new Lines(applied(findings.analysis.lines(fix.file).text, fix.edits));
  const offered = action(fix);

  if (client.window?.showDocument?.support) {
    const selection = rangeOf(after, fix.placeholder);
    offered.command = {
      title: 'Give the reason',
      command: ASK_FOR_REASON,
      arguments: [uri, selection],
    };
  }
  return [offered];
}
