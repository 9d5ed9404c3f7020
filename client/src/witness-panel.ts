import * as vscode from 'vscode';
import type { ViewState } from '../../shared/src/webview';
import { witnessParamsSchema, type WitnessParams } from '../../shared/src/witness-requests';
import type { Server } from './server';
import { PageHost } from './sidebar/page-host';

/** Where "Show me" answers, in a tab beside the SQL. */
export class WitnessPanel extends PageHost<vscode.WebviewPanel> {
  private asked: { readonly params: WitnessParams; readonly serial: number } | undefined;

  constructor(server: Server, extensionUri: vscode.Uri) {
    super('grainline.witness', server, extensionUri);
  }

  show(params: unknown): void {
    const serial = (this.asked?.serial ?? 0) + 1;
    this.asked = { params: witnessParamsSchema.parse(params), serial };
    if (this.view) {
      this.view.reveal(undefined, true);
      this.refresh();
      return;
    }
    const panel = vscode.window.createWebviewPanel(
      this.id,
      'Witness',
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { ...this.webviewOptions(), retainContextWhenHidden: true },
    );
    panel.iconPath = vscode.Uri.joinPath(this.extensionUri, 'media', 'icon.png');
    panel.onDidChangeViewState(this.refresh);
    this.attach(panel);
  }

  protected load(): Promise<ViewState> {
    return Promise.resolve(this.asked ? { type: 'witness', ...this.asked } : { type: 'starting' });
  }
}
