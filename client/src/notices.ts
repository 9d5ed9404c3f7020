import * as vscode from 'vscode';
import { messageOf, withoutLinks } from './plain-text';

export function showError(error: unknown): void {
  void vscode.window.showErrorMessage(withoutLinks(messageOf(error)));
}
