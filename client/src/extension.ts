import * as vscode from 'vscode';
import { CLIENT_COMMANDS } from '../../shared/src/protocol';
import { GAPS_COMMAND, RESTART_COMMAND } from './commands';
import { showGaps } from './gaps';
import { registerRenderedSql, showRendered } from './rendered-sql';
import { Server } from './server';
import { FindingsView } from './sidebar/findings-view';
import { ModelView } from './sidebar/model-view';
import { createStatusBar } from './status-bar';

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const server = new Server(context.asAbsolutePath('dist/cli.js'));
  running = server;
  const findings = new FindingsView(server, context.extensionUri);
  const model = new ModelView(server, context.extensionUri);
  const { registerCommand, executeCommand } = vscode.commands;
  context.subscriptions.push(
    findings,
    model,
    createStatusBar(server),
    registerRenderedSql(server),
    server.onDidChange(() =>
      executeCommand('setContext', 'grainline.hasProject', server.projects.length > 0),
    ),
    registerCommand(CLIENT_COMMANDS.review, () => findings.reveal()),
    registerCommand(CLIENT_COMMANDS.showContract, (file) => model.show(fileOf(file))),
    registerCommand(CLIENT_COMMANDS.showRendered, (file) => showRendered(fileOf(file))),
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
