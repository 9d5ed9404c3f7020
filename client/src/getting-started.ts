import fs from 'node:fs';
import * as vscode from 'vscode';
import type { ViewState } from '../../shared/src/webview';
import { EXAMPLE_COMMAND, GET_STARTED_COMMAND } from './commands';
import type { Server } from './server';

/** The walkthrough's commands, and the context keys that the manifest's `when` clauses read. */
export function registerGettingStarted(
  server: Server,
  context: vscode.ExtensionContext,
): vscode.Disposable {
  const { registerCommand, executeCommand } = vscode.commands;
  const listed = wakeWalkthroughs();
  return vscode.Disposable.from(
    registerCommand(GET_STARTED_COMMAND, async () => {
      await listed;
      await executeCommand('workbench.action.openWalkthrough', `${context.extension.id}#start`);
    }),
    registerCommand(EXAMPLE_COMMAND, () => openExample(context)),
    server.onDidChange(() => {
      const hasProject = server.projects.length > 0;
      setKey('hasProject', hasProject);
      // Not the mere negation: a restart must not take views away for a moment.
      setKey('hasNoProject', server.phase === 'running' && !hasProject);
    }),
  );
}

/** A step of the walkthrough is ticked off once its page was on screen, whatever opened it. */
export function noteSeen({ type }: ViewState): void {
  setKey(`saw.${type}`, true);
}

/**
 * The editor lists extensions' walkthroughs only after its first use of any, and until then opens
 * its own in place of ours. This is a use that changes nothing: there is no such step.
 */
async function wakeWalkthroughs(): Promise<void> {
  const unticking = vscode.commands.executeCommand('welcome.markStepIncomplete', 'grainline.none');
  await unticking.then(undefined, () => undefined);
}

function setKey(name: string, value: boolean): void {
  void vscode.commands.executeCommand('setContext', `grainline.${name}`, value);
}

/** A copy, since it is there to be edited and an update replaces the extension's folder. */
async function openExample(context: vscode.ExtensionContext): Promise<void> {
  const copy = vscode.Uri.joinPath(context.globalStorageUri, 'shop').fsPath;
  await fs.promises.cp(context.asAbsolutePath('examples/shop'), copy, {
    recursive: true,
    force: false,
  });
  await vscode.commands.executeCommand('vscode.openFolder', vscode.Uri.file(copy), {
    forceNewWindow: vscode.workspace.workspaceFolders !== undefined,
  });
}
