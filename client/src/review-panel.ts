import * as vscode from 'vscode';
import type { ToExtension, ToWebview, ViewState } from '../../shared/src/webview';
import { projectOf } from './navigation';
import { messageOf, withoutLinks } from './plain-text';
import type { Server } from './server';
import { PageHost } from './sidebar/page-host';

/** The review queue, a card at a time. It has a tab of its own, since SQL needs the width. */
export class ReviewPanel extends PageHost<vscode.WebviewPanel> {
  private project: string | undefined;
  /** The state that the page has. A long queue is not sent again for each keystroke elsewhere. */
  private posted = '';

  constructor(server: Server, extensionUri: vscode.Uri) {
    super('grainline.review', server, extensionUri);
    this.subscriptions.push(
      vscode.window.registerWebviewPanelSerializer(this.id, {
        deserializeWebviewPanel: (panel) => {
          this.adopt(panel);
          return Promise.resolve();
        },
      }),
    );
  }

  /** Shows the project of a file or a folder, if it has one. */
  reveal(within: vscode.Uri | undefined): void {
    const project = within && projectOf(this.server.projects, `${within.toString()}/`);
    this.project = project ?? this.project;
    if (this.view) {
      this.view.reveal();
      this.refresh();
      return;
    }
    const options = { ...this.webviewOptions(), retainContextWhenHidden: true };
    this.adopt(
      vscode.window.createWebviewPanel(this.id, 'Review', vscode.ViewColumn.Active, options),
    );
  }

  protected async load(): Promise<ViewState> {
    const projects = [...this.server.projects];
    const status =
      projects.find(({ root }) => root === this.project) ??
      projects.find(({ fault }) => !fault) ??
      projects[0];
    if (!status) return { type: 'noProject' };
    if (status.fault) return { type: 'failed', message: status.fault.message };
    const queue = await this.server.request('reviewQueue', { project: status.root });
    if (!queue) return { type: 'starting' };
    return { type: 'review', project: status.root, projects, ...queue };
  }

  protected override post(message: ToWebview): void {
    if (message.type !== 'cards') {
      const text = JSON.stringify(message);
      if (text === this.posted) return;
      this.posted = text;
    }
    super.post(message);
  }

  protected override async handle(message: ToExtension): Promise<unknown> {
    if (message.type === 'ready') this.posted = '';
    if (message.type === 'chooseProject') this.project = message.project;
    if (message.type === 'needCards') {
      const { params } = message;
      const answer = await this.server.request('reviewCards', params).then(
        (cards) => ({ cards }),
        (error: unknown) => ({ cards: [], fault: messageOf(error) }),
      );
      this.post({ type: 'cards', params, ...answer });
    }
    if (message.type === 'rule') {
      const fault = await this.server
        .request('reviewVerdict', message.params)
        .then(() => undefined, messageOf);
      this.post({ type: 'ruled', ticket: message.ticket, fault });
      // The tab may have been closed straight after the last key.
      if (fault !== undefined && !this.view?.visible)
        void vscode.window.showErrorMessage(withoutLinks(`A verdict was not saved. ${fault}`));
    }
    return super.handle(message);
  }

  private adopt(panel: vscode.WebviewPanel): void {
    // A tab from before a reload is restored only when it is first shown.
    this.view?.dispose();
    panel.iconPath = vscode.Uri.joinPath(this.extensionUri, 'media', 'icon.png');
    panel.onDidChangeViewState(this.refresh);
    this.attach(panel);
  }
}
