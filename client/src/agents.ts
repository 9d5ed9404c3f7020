import * as vscode from 'vscode';
import { version } from '../../package.json';
import { agentServers } from './agent-servers';
import { readSettings, type Server } from './server';

/** What VS Code 1.101 added. The types here are those of the oldest editor that we run in. */
interface McpApi {
  readonly McpStdioServerDefinition?: new (
    label: string,
    command: string,
    args: readonly string[],
    env: Record<string, string>,
    version: string,
  ) => object;
  readonly lm?: {
    readonly registerMcpServerDefinitionProvider?: (
      id: string,
      provider: {
        onDidChangeMcpServerDefinitions: vscode.Event<void>;
        provideMcpServerDefinitions(): object[];
      },
    ) => vscode.Disposable;
  };
}

/** Offers `grainline mcp` to the editor's agent mode, where it has one that takes offers. */
export function offerToAgents(server: Server, cli: string): vscode.Disposable {
  const { lm, McpStdioServerDefinition: Definition } = vscode as unknown as McpApi;
  if (!lm?.registerMcpServerDefinitionProvider || !Definition) return vscode.Disposable.from();
  const changed = new vscode.EventEmitter<void>();
  let folders: { name: string; folder: string }[] = [];
  const follow = () => {
    // A restart of the language server empties its list for a moment, and should stop no agent.
    if (server.phase !== 'running') return;
    const now = server.projects.map(({ name, root }) => ({
      name,
      folder: vscode.Uri.parse(root).fsPath,
    }));
    if (JSON.stringify(now) === JSON.stringify(folders)) return;
    folders = now;
    changed.fire();
  };
  return vscode.Disposable.from(
    changed,
    server.onDidChange(follow),
    vscode.workspace.onDidGrantWorkspaceTrust(() => changed.fire()),
    vscode.workspace.onDidChangeConfiguration((event) => {
      const read = ['grainline.target', 'grainline.vars'];
      if (read.some((setting) => event.affectsConfiguration(setting))) changed.fire();
    }),
    lm.registerMcpServerDefinitionProvider('grainline', {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: () =>
        agentServers(vscode.workspace.isTrusted ? folders : [], readSettings()).map(
          ({ label, args }) =>
            // The editor's own Node, so that none needs installing.
            new Definition(label, process.execPath, [cli, ...args], AS_NODE, version),
        ),
    }),
  );
}

const AS_NODE = { ELECTRON_RUN_AS_NODE: '1' };
