import * as vscode from 'vscode';
import { offUntilTrusted } from '../../shared/src/trust';

/** False in Restricted Mode, after saying why. `what` is as in "Comparing with a branch starts git". */
export function isAllowed(what: string): boolean {
  if (vscode.workspace.isTrusted) return true;
  const manage = 'Manage Workspace Trust';
  void vscode.window
    .showWarningMessage(offUntilTrusted(what), manage)
    .then((chosen) => chosen && vscode.commands.executeCommand('workbench.trust.manage'));
  return false;
}
