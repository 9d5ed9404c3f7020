import * as vscode from 'vscode';
import type { ProjectStatus, Range } from '../../shared/src/protocol';

/** Opens a file with the cursor at the start of `range`, so a stray key overwrites nothing. */
export async function openFile(uri: string, range?: Range, where?: 'beside'): Promise<void> {
  const file = vscode.Uri.parse(uri, true);
  if (file.scheme !== 'file') return;
  const start = range && new vscode.Position(range.start.line, range.start.character);
  const shown = vscode.window.visibleTextEditors.find(
    ({ document }) => document.uri.toString() === file.toString(),
  );
  await vscode.window.showTextDocument(file, {
    selection: start && new vscode.Range(start, start),
    viewColumn: shown?.viewColumn ?? (where && otherColumn()),
    // The next key is a verdict, and must not be typed into the file.
    preserveFocus: where === 'beside',
  });
}

/** From a tab that is already beside the code, a third column would leave no room for any. */
function otherColumn(): vscode.ViewColumn {
  const { One, Two } = vscode.ViewColumn;
  const { activeTabGroup, all } = vscode.window.tabGroups;
  // A click in a page can reach us before the editor has made its group the active one.
  const asking = [activeTabGroup, ...all].find(
    ({ activeTab }) => activeTab?.input instanceof vscode.TabInputWebview,
  );
  return (asking ?? activeTabGroup).viewColumn === One ? Two : One;
}

export function isActiveFile(uri: string): boolean {
  return canonical(uri) === vscode.window.activeTextEditor?.document.uri.toString();
}

/** The server and the editor may escape a URI, or spell a drive letter, differently. */
export function canonical(uri: string): string {
  return vscode.Uri.parse(uri).toString();
}

/** The folder of the project that holds a file most closely. */
export function projectOf(projects: readonly ProjectStatus[], uri: string): string | undefined {
  const roots = projects.map(({ root }) => root).sort();
  return roots.findLast((root) => canonical(uri).startsWith(`${canonical(root)}/`));
}
