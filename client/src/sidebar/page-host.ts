import * as vscode from 'vscode';
import { CLIENT_COMMANDS } from '../../../shared/src/protocol';
import {
  parseToExtension,
  type ToExtension,
  type ToWebview,
  type ViewState,
} from '../../../shared/src/webview';
import { showDiff } from '../baseline-text';
import { coalesce } from '../coalesce';
import {
  ACCEPT_COMMAND,
  COMPARE_COMMAND,
  EXAMPLE_COMMAND,
  GAPS_COMMAND,
  GET_STARTED_COMMAND,
  JUDGE_COMMAND,
  RESTART_COMMAND,
  USE_SNAPSHOT_COMMAND,
  WITNESS_COMMAND,
} from '../commands';
import { noteSeen } from '../getting-started';
import { openFile } from '../navigation';
import { showError } from '../notices';
import { messageOf } from '../plain-text';
import type { Server } from '../server';
import { WitnessErrands } from '../witnesses';
import { pageHtml } from './page';

/** The extension's side of a webview. It asks the server for a state only while it can be seen. */
export abstract class PageHost<View extends vscode.WebviewView | vscode.WebviewPanel> {
  protected readonly subscriptions: vscode.Disposable[];
  protected readonly refresh = coalesce(async () => {
    if (!this.view?.visible) return;
    const state = await this.state();
    this.post(state);
    if (this.server.projects.length > 0) noteSeen(state);
  });
  protected view: View | undefined;
  private readonly witnesses: WitnessErrands;

  constructor(
    protected readonly id: string,
    protected readonly server: Server,
    protected readonly extensionUri: vscode.Uri,
  ) {
    this.subscriptions = [server.onDidChange(this.refresh)];
    this.witnesses = new WitnessErrands(server, (message) => this.post(message));
  }

  /** Called only while the server runs. */
  protected abstract load(): Promise<ViewState>;

  private get folder(): vscode.Uri {
    return vscode.Uri.joinPath(this.extensionUri, 'dist', 'webview');
  }

  protected webviewOptions(): vscode.WebviewOptions {
    return { enableScripts: true, enableForms: false, localResourceRoots: [this.folder] };
  }

  protected attach(view: View): void {
    this.view = view;
    const { webview } = view;
    const asset = (name: string) =>
      webview.asWebviewUri(vscode.Uri.joinPath(this.folder, name)).toString();
    webview.options = this.webviewOptions();
    webview.onDidReceiveMessage((message) => this.receive(message));
    view.onDidDispose(() => {
      this.witnesses.cancel();
      if (this.view === view) this.view = undefined;
    });
    webview.html = pageHtml({
      origin: webview.cspSource,
      script: asset('main.js'),
      style: asset('main.css'),
    });
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  protected post(message: ToWebview): void {
    void this.view?.webview.postMessage(message);
  }

  /** Handles what the views have in common. */
  protected async handle(message: ToExtension): Promise<unknown> {
    switch (message.type) {
      case 'open':
        return openFile(message.location.uri, message.location.range);
      case 'openFile':
        return openFile(message.uri);
      case 'showRendered':
        return vscode.commands.executeCommand(CLIENT_COMMANDS.showRendered, message.uri);
      case 'showGaps':
        return vscode.commands.executeCommand(GAPS_COMMAND);
      case 'openFolder':
        return vscode.commands.executeCommand('vscode.openFolder');
      case 'openExample':
        return vscode.commands.executeCommand(EXAMPLE_COMMAND);
      case 'getStarted':
        return vscode.commands.executeCommand(GET_STARTED_COMMAND);
      case 'restart':
        return vscode.commands.executeCommand(RESTART_COMMAND);
      case 'acceptSnapshot':
        return vscode.commands.executeCommand(ACCEPT_COMMAND, message.project);
      case 'chooseBaseline':
        return vscode.commands.executeCommand(COMPARE_COMMAND, message.project);
      case 'useSnapshot':
        return vscode.commands.executeCommand(USE_SNAPSHOT_COMMAND, message.project);
      case 'showDiff':
        return showDiff(this.server, message);
      case 'review':
        return vscode.commands.executeCommand(CLIENT_COMMANDS.review);
      case 'judge':
        return vscode.commands.executeCommand(JUDGE_COMMAND, message.project);
      case 'openBeside':
        return openFile(vscode.Uri.file(message.file).toString(), message.range, 'beside');
      case 'openWitness':
        return vscode.commands.executeCommand(WITNESS_COMMAND, message.params);
      case 'seekWitness':
        return this.witnesses.seek(message);
      case 'cancelWitness':
        this.witnesses.cancel(message.ticket);
        return undefined;
      case 'saveUnitTest':
        return this.witnesses.save(message);
      case 'needCards':
        return undefined;
      case 'ready':
      case 'chooseProject':
      case 'rule':
      case 'chooseColumn':
      case 'verdict':
        this.refresh();
        return undefined;
    }
  }

  private async receive(data: unknown): Promise<void> {
    const message = parseToExtension(data);
    if (!message) {
      this.server.log.warn(`Ignored a malformed message from ${this.id}.`);
      return;
    }
    try {
      await this.handle(message);
    } catch (error) {
      showError(error);
    }
  }

  private async state(): Promise<ViewState> {
    if (this.server.phase === 'starting') return { type: 'starting' };
    if (this.server.phase === 'stopped') {
      return { type: 'failed', message: 'The language server has stopped.' };
    }
    return this.load().catch((error: unknown) => ({ type: 'failed', message: messageOf(error) }));
  }
}
