import type * as vscode from 'vscode';
import type { ToExtension, ViewState } from '../../../shared/src/webview';
import type { Server } from '../server';
import { SidebarView } from './view';

/** Every finding in the workspace, and the verdicts on them. */
export class FindingsView extends SidebarView {
  constructor(server: Server, extensionUri: vscode.Uri) {
    super('grainline.findings', server, extensionUri);
  }

  protected async load(): Promise<ViewState> {
    // Taken first: a status from after the answer could call a list complete that is not.
    const projects = [...this.server.projects];
    const { findings } = await this.server.request('findings', {});
    return { type: 'findings', findings, projects };
  }

  protected override async handle(message: ToExtension): Promise<unknown> {
    if (message.type === 'verdict') {
      await this.server.request('verdict', message.params);
      this.post({ type: 'recorded', params: message.params });
    }
    return super.handle(message);
  }
}
