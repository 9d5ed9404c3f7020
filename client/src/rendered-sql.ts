import * as vscode from 'vscode';
import { coalesce } from './coalesce';
import { messageOf } from './plain-text';
import type { Server } from './server';

const SCHEME = 'grainline-rendered';

/** Serves each model's rendered SQL as a read-only document that follows edits. */
export function registerRenderedSql(server: Server): vscode.Disposable {
  const stale = new vscode.EventEmitter<vscode.Uri>();
  const refresh = coalesce(() => {
    for (const { uri } of vscode.workspace.textDocuments) {
      if (uri.scheme === SCHEME) stale.fire(uri);
    }
  });
  return vscode.Disposable.from(
    stale,
    server.onDidChange(refresh),
    // An edit can change the text and no fact.
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document.uri.scheme === 'file') refresh();
    }),
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: stale.event,
      provideTextDocumentContent: (uri) => render(server, sourceOf(uri)),
    }),
  );
}

export async function showRendered(file: vscode.Uri | undefined): Promise<void> {
  if (!file) {
    void vscode.window.showInformationMessage('Open a dbt model to see its rendered SQL.');
    return;
  }
  const source = sourceOf(file);
  const path = `${source.path.replace(/\.sql(\.\w+)?$/i, '')} (rendered).sql`;
  const uri = vscode.Uri.from({ scheme: SCHEME, path, query: source.toString() });
  await vscode.window.showTextDocument(uri, {
    viewColumn: vscode.ViewColumn.Beside,
    preserveFocus: true,
  });
}

/** The model behind a rendered document. Any other URI is its own source. */
export function sourceOf(uri: vscode.Uri): vscode.Uri {
  return uri.scheme === SCHEME ? vscode.Uri.parse(uri.query) : uri;
}

async function render(server: Server, source: vscode.Uri): Promise<string> {
  if (server.phase !== 'running') return asComment(`Grainline is ${server.phase}.`);
  try {
    const result = await server.request('rendered', { uri: source.toString() });
    return result.kind === 'rendered' ? result.sql : asComment(result.reason);
  } catch (error) {
    return asComment(messageOf(error));
  }
}

function asComment(reason: string): string {
  const lines = ['This file cannot be rendered.', ...reason.split(/\r\n|\r|\n/)];
  return lines.map((line) => `-- ${line}\n`).join('');
}
