import * as vscode from 'vscode';
import type { Server } from '../server';
import { PageHost } from './page-host';

/** A view of the sidebar. */
export abstract class SidebarView
  extends PageHost<vscode.WebviewView>
  implements vscode.WebviewViewProvider
{
  constructor(id: string, server: Server, extensionUri: vscode.Uri) {
    super(id, server, extensionUri);
    this.subscriptions.push(
      vscode.window.registerWebviewViewProvider(id, this, {
        webviewOptions: { retainContextWhenHidden: true },
      }),
    );
  }

  async reveal(): Promise<void> {
    await vscode.commands.executeCommand(`${this.id}.focus`);
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    view.onDidChangeVisibility(this.refresh);
    this.attach(view);
  }
}
