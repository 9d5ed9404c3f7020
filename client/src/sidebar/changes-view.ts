import * as vscode from 'vscode';
import type { ViewState } from '../../../shared/src/webview';
import type { Server } from '../server';
import { summariseChanges } from '../status-summary';
import { SidebarView } from './view';

/**
 * How the saved files change the contracts of the snapshot, or of a branch. It takes no room in the
 * sidebar until there is a change, or it is asked for.
 */
export class ChangesView extends SidebarView {
  constructor(server: Server, extensionUri: vscode.Uri) {
    super('grainline.changes', server, extensionUri);
    this.subscriptions.push(
      server.onDidChange(() => {
        if (summariseChanges(server.projects).count > 0) void this.appear();
        this.showBadge();
      }),
    );
  }

  override async reveal(): Promise<void> {
    await this.appear();
    await super.reveal();
  }

  override resolveWebviewView(view: vscode.WebviewView): void {
    super.resolveWebviewView(view);
    this.showBadge();
  }

  protected async load(): Promise<ViewState> {
    return { type: 'changes', ...(await this.server.request('changes', {})) };
  }

  private async appear(): Promise<void> {
    await vscode.commands.executeCommand('setContext', 'grainline.showsChanges', true);
  }

  private showBadge(): void {
    const { count, text } = summariseChanges(this.server.projects);
    // The editor leaves a webview's badge up when it is set to undefined, and hides a zero.
    if (this.view) this.view.badge = { value: count, tooltip: count > 0 ? text : '' };
  }
}
