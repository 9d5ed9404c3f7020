import * as vscode from 'vscode';
import { coalesce } from './coalesce';
import type { Server } from './server';

const SCHEME = 'grainline-baseline';

/** Serves files as the snapshot or the chosen branch has them. The query names the project. */
export function registerBaselineText(server: Server): vscode.Disposable {
  const stale = new vscode.EventEmitter<vscode.Uri>();
  const refresh = coalesce(() => {
    if (server.phase !== 'running') return;
    for (const { uri } of vscode.workspace.textDocuments) {
      if (uri.scheme === SCHEME) stale.fire(uri);
    }
  });
  return vscode.Disposable.from(
    stale,
    server.onDidChange(refresh),
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: stale.event,
      async provideTextDocumentContent(document) {
        // A diff that was open before a reload is filled in once the server runs.
        if (document.query === '' || server.phase !== 'running') return '';
        const uri = document.with({ scheme: 'file', query: '' }).toString();
        return (await server.request('baselineText', { project: document.query, uri })) ?? '';
      },
    }),
  );
}

/** Opens the text diff of a file against what its project is compared with. */
export async function showDiff(
  server: Server,
  { project, uri, gone }: { project: string; uri: string; gone: boolean },
): Promise<void> {
  const file = vscode.Uri.parse(uri, true);
  if (file.scheme !== 'file') return;
  const { projects } = await server.request('changes', {});
  const baseline = projects.find(({ root }) => root === project)?.baseline;
  const name = file.path.slice(file.path.lastIndexOf('/') + 1);
  const [was, now] = [
    baseline?.kind === 'ref' ? baseline.name : 'Snapshot',
    gone ? 'Deleted' : 'Now',
  ];
  await vscode.commands.executeCommand(
    'vscode.diff',
    file.with({ scheme: SCHEME, query: project }),
    gone ? file.with({ scheme: SCHEME }) : file,
    `${name} (${was} ↔ ${now})`,
  );
}
