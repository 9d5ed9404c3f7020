import * as vscode from 'vscode';
import {
  CHANGES_COMMAND,
  FINDINGS_COMMAND,
  GAPS_COMMAND,
  GET_STARTED_COMMAND,
  RESTART_COMMAND,
} from './commands';
import { isActiveFile } from './navigation';
import type { Server } from './server';
import { summarise, summariseChanges } from './status-summary';

export function createStatusBar(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Left);
  item.name = 'Grainline';
  const refresh = () => {
    const gap = server.projects.flatMap(({ gaps }) => gaps).find(({ uri }) => isActiveFile(uri));
    const { icon, text, tooltip, broken } = summarise(server.phase, server.projects, gap);
    item.text = `$(${icon}) Grainline: ${text}`;
    item.accessibilityInformation = { label: `Grainline: ${text}` };
    item.tooltip = tooltip;
    item.backgroundColor = broken
      ? new vscode.ThemeColor('statusBarItem.errorBackground')
      : undefined;
    item.command = commandOf(server);
  };
  refresh();
  item.show();
  return vscode.Disposable.from(
    item,
    server.onDidChange(refresh),
    vscode.window.onDidChangeActiveTextEditor(refresh),
  );
}

function commandOf({ phase, projects }: Server): string {
  if (phase === 'stopped') return RESTART_COMMAND;
  if (phase === 'running' && projects.length === 0) return GET_STARTED_COMMAND;
  const hasGaps = projects.some(({ fault, gaps }) => fault !== undefined || gaps.length > 0);
  return hasGaps ? GAPS_COMMAND : FINDINGS_COMMAND;
}

/** A webview has no badge until it is first opened, so this tells of changes before then. */
export function createChangesItem(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('changes', vscode.StatusBarAlignment.Left);
  item.name = 'Grainline Changes';
  item.command = CHANGES_COMMAND;
  const refresh = () => {
    const { count, major, text } = summariseChanges(server.projects);
    item.text = `$(${major > 0 ? 'warning' : 'git-compare'}) ${text}`;
    item.accessibilityInformation = { label: text };
    item.tooltip = 'Show what changed, and whom it reaches';
    if (count > 0) item.show();
    else item.hide();
  };
  return vscode.Disposable.from(item, server.onDidChange(refresh));
}
