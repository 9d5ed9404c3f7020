import * as vscode from 'vscode';
import { CLIENT_COMMANDS } from '../../shared/src/protocol';
import { offerToAgents } from './agents';
import { registerBaselineCommands } from './baseline-commands';
import { registerBaselineText } from './baseline-text';
import { CHANGES_COMMAND, GAPS_COMMAND, RESTART_COMMAND, WITNESS_COMMAND } from './commands';
import { showGaps } from './gaps';
import { registerGettingStarted } from './getting-started';
import { Judging } from './judging/commands';
import { registerRenderedSql, showRendered } from './rendered-sql';
import { ReviewPanel } from './review-panel';
import { Server } from './server';
import { ChangesView } from './sidebar/changes-view';
import { FindingsView } from './sidebar/findings-view';
import { ModelView } from './sidebar/model-view';
import { createChangesItem, createStatusBar } from './status-bar';
import { WitnessPanel } from './witness-panel';

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const cli = context.asAbsolutePath('dist/cli.js');
  const server = new Server(cli);
  running = server;
  const findings = new FindingsView(server, context.extensionUri);
  const changes = new ChangesView(server, context.extensionUri);
  const model = new ModelView(server, context.extensionUri);
  const review = new ReviewPanel(server, context.extensionUri);
  const witness = new WitnessPanel(server, context.extensionUri);
  const { registerCommand } = vscode.commands;
  context.subscriptions.push(
    findings,
    changes,
    model,
    review,
    witness,
    new Judging(server, context.secrets),
    createStatusBar(server),
    createChangesItem(server),
    registerBaselineText(server),
    registerBaselineCommands(server),
    offerToAgents(server, cli),
    registerRenderedSql(server),
    registerGettingStarted(server, context),
    registerCommand(CLIENT_COMMANDS.review, (file) => review.reveal(fileOf(file))),
    registerCommand(CLIENT_COMMANDS.showContract, (file) => model.show(fileOf(file))),
    registerCommand(CLIENT_COMMANDS.showRendered, (file) => showRendered(fileOf(file))),
    registerCommand(CHANGES_COMMAND, () => changes.reveal()),
    registerCommand(WITNESS_COMMAND, (params) => witness.show(params)),
    registerCommand(GAPS_COMMAND, () => showGaps(server)),
    registerCommand(RESTART_COMMAND, () => server.restart()),
    registerCommand('grainline.showLog', () => server.log.show()),
  );
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.shutDown();
}

/** A code lens passes a string, a menu passes a URI, and the command palette passes nothing. */
function fileOf(argument: unknown): vscode.Uri | undefined {
  if (typeof argument === 'string') return vscode.Uri.parse(argument);
  return argument instanceof vscode.Uri ? argument : vscode.window.activeTextEditor?.document.uri;
}
