import * as vscode from 'vscode';
import type { ToExtension, ToWebview } from '../../shared/src/webview';
import { canonical, openFile } from './navigation';
import { messageOf, withoutLinks } from './plain-text';
import type { Server } from './server';

type Message<Type> = Extract<ToExtension, { type: Type }>;

/** Does what one page asks about witnesses. */
export class WitnessErrands {
  private readonly running = new Map<number, vscode.CancellationTokenSource>();

  constructor(
    private readonly server: Server,
    private readonly post: (message: ToWebview) => void,
  ) {}

  async seek({ ticket, params }: Message<'seekWitness'>): Promise<void> {
    const source = new vscode.CancellationTokenSource();
    this.running.set(ticket, source);
    const answer = await this.server.request('witness', params, source.token).then(
      (shown) => ({ shown }),
      (error: unknown) => ({ fault: messageOf(error) }),
    );
    if (this.running.get(ticket) === source) this.running.delete(ticket);
    if (!source.token.isCancellationRequested) this.post({ type: 'witnessed', ticket, ...answer });
    source.dispose();
  }

  /** With no ticket, cancels them all. */
  cancel(ticket?: number): void {
    for (const [each, source] of this.running) if (each === (ticket ?? each)) source.cancel();
  }

  async save({ params }: Message<'saveUnitTest'>): Promise<void> {
    const unsaved = vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty);
    const { name, location, added } = await this.server.request('saveUnitTest', params);
    const document = await vscode.workspace.openTextDocument(
      vscode.Uri.parse(canonical(location.uri)),
    );
    // Someone's other edits to the file are theirs to save.
    if (added && !unsaved.includes(document)) await document.save();
    await openFile(location.uri, location.range, 'beside');
    const said = added
      ? `Added the unit test ${name}. It fails until the model is fixed.`
      : `The unit test ${name} exists already.`;
    void vscode.window.showInformationMessage(withoutLinks(said));
  }
}
