import * as vscode from 'vscode';
import type { JudgeScope } from '../../../shared/src/judge-requests';
import { SETTINGS_SECTION } from '../../../shared/src/protocol';

const SECRET = 'judge.key';
export const BASE_URL_SETTING = `${SETTINGS_SECTION}.judge.baseUrl`;

/** The key and the address, which only the user can set. They go with each request to judge. */
export async function secretsOf(secrets: vscode.SecretStorage): Promise<JudgeScope['editor']> {
  // Its scope is `application`. With `machine`, a project's devcontainer.json could set it.
  const baseUrl = vscode.workspace.getConfiguration().get(BASE_URL_SETTING);
  return {
    key: await secrets.get(SECRET),
    baseUrl: typeof baseUrl === 'string' ? baseUrl : undefined,
  };
}

/** False if the user gave none. */
export async function askForKey(secrets: vscode.SecretStorage): Promise<boolean> {
  const typed = await vscode.window.showInputBox({
    title: 'Set Judging Key',
    prompt: "A TypeSafe or OpenRouter key. It is kept in the editor's secret storage.",
    password: true,
    ignoreFocusOut: true,
    validateInput: (text) =>
      /[^!-~]/.test(text.trim()) ? 'A key has no spaces, and only ASCII characters.' : undefined,
  });
  if (!typed?.trim()) return false;
  await secrets.store(SECRET, typed.trim());
  void vscode.window.showInformationMessage('The key is stored. Nothing was sent.');
  return true;
}

export async function clearKey(secrets: vscode.SecretStorage): Promise<void> {
  const had = (await secrets.get(SECRET)) !== undefined;
  await secrets.delete(SECRET);
  void vscode.window.showInformationMessage(
    had ? 'The key is removed from secret storage.' : 'No key was in secret storage.',
  );
}
