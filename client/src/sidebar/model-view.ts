import * as vscode from 'vscode';
import type { Contract } from '../../../shared/src/protocol';
import type { ToExtension, ViewState } from '../../../shared/src/webview';
import { canonical } from '../navigation';
import { sourceOf } from '../rendered-sql';
import type { Server } from '../server';
import { SidebarView } from './view';

/** The contract of the model being edited, and the lineage of one of its columns. */
export class ModelView extends SidebarView {
  /** The file that was last active or asked for. */
  private wanted: string | undefined;
  /** The model that was last shown. It stays while a macro or a YAML file is being edited. */
  private shown: string | undefined;
  private readonly chosenColumns = new Map<string, string | undefined>();

  constructor(server: Server, extensionUri: vscode.Uri) {
    super('grainline.model', server, extensionUri);
    this.follow(vscode.window.activeTextEditor?.document.uri);
    this.subscriptions.push(
      vscode.window.onDidChangeActiveTextEditor((editor) => this.follow(editor?.document.uri)),
    );
  }

  async show(file: vscode.Uri | undefined): Promise<void> {
    this.follow(file);
    await this.reveal();
  }

  protected async load(): Promise<ViewState> {
    const contract = (await this.contractOf(this.wanted)) ?? (await this.contractOf(this.shown));
    if (!contract) return { type: 'noModel' };
    const uri = canonical(contract.uri);
    this.shown = uri;
    const column = this.chosenColumns.get(uri);
    if (column === undefined) return { type: 'model', contract };
    const lineage = await this.server.request('lineage', { uri, column });
    return { type: 'model', contract, chosen: { column, lineage } };
  }

  protected override handle(message: ToExtension): Promise<unknown> {
    if (message.type === 'chooseColumn') {
      this.chosenColumns.set(canonical(message.uri), message.column);
    }
    return super.handle(message);
  }

  private follow(file: vscode.Uri | undefined): void {
    const source = file && sourceOf(file);
    if (source?.scheme !== 'file') return;
    this.wanted = source.toString();
    this.refresh();
  }

  private async contractOf(uri: string | undefined): Promise<Contract | null> {
    return uri === undefined ? null : this.server.request('contract', { uri });
  }
}
