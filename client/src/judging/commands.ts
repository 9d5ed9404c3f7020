import * as vscode from 'vscode';
import type { JudgePlan, JudgeScope } from '../../../shared/src/judge-requests';
import { CLIENT_COMMANDS } from '../../../shared/src/protocol';
import { USES_KEY } from '../../../shared/src/trust';
import { CLEAR_KEY_COMMAND, JUDGE_COMMAND, SET_KEY_COMMAND, SHOW_SENT_COMMAND } from '../commands';
import { showError } from '../notices';
import { withoutLinks } from '../plain-text';
import type { Server } from '../server';
import { isAllowed } from '../trust';
import { chooseFamilies, chooseScope } from './choices';
import { askForKey, BASE_URL_SETTING, clearKey, secretsOf } from './key';
import { consentText, nothingToAsk } from './plan-text';

const SCHEME = 'grainline-judge';
const SENT = vscode.Uri.from({ scheme: SCHEME, path: '/What would be sent.json' });

/** The commands that judge, and that keep the key. */
export class Judging implements vscode.Disposable {
  private readonly registered: vscode.Disposable;
  private readonly stale = new vscode.EventEmitter<vscode.Uri>();
  private sent = '';

  constructor(
    private readonly server: Server,
    private readonly secrets: vscode.SecretStorage,
  ) {
    const register = (id: string, run: (argument: unknown) => Promise<unknown>) =>
      vscode.commands.registerCommand(id, async (argument: unknown) => {
        try {
          if (isAllowed(USES_KEY)) await run(argument);
        } catch (error) {
          if (error instanceof vscode.CancellationError) return;
          showError(error);
        }
      });
    this.registered = vscode.Disposable.from(
      this.stale,
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
        onDidChange: this.stale.event,
        provideTextDocumentContent: () => this.sent,
      }),
      register(JUDGE_COMMAND, (argument) => this.judge(argument)),
      register(SHOW_SENT_COMMAND, (argument) => this.preview(argument)),
      register(SET_KEY_COMMAND, () => askForKey(secrets)),
      register(CLEAR_KEY_COMMAND, () => clearKey(secrets)),
    );
  }

  dispose(): void {
    this.registered.dispose();
  }

  private async judge(argument: unknown): Promise<void> {
    const title = 'Judge';
    const chosen = await chooseScope(this.server, argument, title);
    if (!chosen) return;
    // Read once, so that the address that the user agrees to is the one that is called.
    const whole = { ...chosen, editor: await secretsOf(this.secrets) };
    const offer = await this.plan(whole);
    if (offer.questions === 0) {
      this.tell(nothingToAsk(offer), whole, offer.cached > 0);
      return;
    }
    if (offer.obstacle !== undefined) return this.offerSetUp(offer.obstacle, whole);
    const families = await chooseFamilies(
      offer,
      `${title}: at ${offer.baseUrl}, up to ${offer.cap}`,
    );
    if (!families) return;
    const scope = { ...whole, families };
    const plan = await this.plan(scope);
    if (plan.questions === 0) {
      this.tell(nothingToAsk(plan), scope, plan.cached > 0);
      return;
    }
    if (plan.enabled) return this.run(scope, plan);
    const { question, detail } = consentText(plan);
    const [send, show] = ['Send', 'Show What Would Be Sent'];
    const modal = { modal: true, detail };
    const answer = await vscode.window.showInformationMessage(question, modal, send, show);
    if (answer === send) await this.run(scope, plan);
    if (answer === show) await this.show(scope);
  }

  private async preview(argument: unknown): Promise<void> {
    const title = 'Show What Would Be Sent';
    const chosen = await chooseScope(this.server, argument, title);
    if (!chosen) return;
    const scope = { ...chosen, editor: await secretsOf(this.secrets) };
    const plan = await this.plan(scope);
    if (plan.questions === 0) {
      this.tell(nothingToAsk(plan), scope, false);
      return;
    }
    const families = await chooseFamilies(plan, title);
    if (families) await this.show({ ...scope, families });
  }

  private async run(scope: JudgeScope, plan: JudgePlan): Promise<void> {
    const location = vscode.ProgressLocation.Notification;
    const title = withoutLinks(`Judging at ${plan.baseUrl}, up to ${plan.cap}`);
    const { summary, faults, answered, cached } = await vscode.window.withProgress(
      { location, title, cancellable: true },
      (progress, token) => this.server.judge({ ...scope, consent: !plan.enabled }, progress, token),
    );
    for (const line of [...plan.notes, ...faults]) this.server.log.warn(line);
    this.server.log.info(summary);
    const [fault] = faults;
    if (fault === undefined) {
      this.tell(summary, scope, answered + cached > 0);
      return;
    }
    void vscode.window
      .showWarningMessage(withoutLinks(`${summary} Cause: ${fault}`), 'Show Log')
      .then((chosen) => chosen && this.server.log.show());
  }

  private tell(message: string, { project }: JudgeScope, reviewable: boolean): void {
    void vscode.window
      .showInformationMessage(withoutLinks(message), ...(reviewable ? ['Review'] : []))
      .then((chosen) => chosen && vscode.commands.executeCommand(CLIENT_COMMANDS.review, project));
  }

  private async offerSetUp(obstacle: string, { project, uri }: JudgeScope): Promise<void> {
    const [setKey, setServer] = ['Set Key…', 'Use a Local Server'];
    const chosen = await vscode.window.showWarningMessage(
      withoutLinks(obstacle),
      setKey,
      setServer,
    );
    if (chosen === setKey && (await askForKey(this.secrets)))
      await this.judge(uri === undefined ? project : vscode.Uri.parse(uri));
    if (chosen === setServer)
      await vscode.commands.executeCommand('workbench.action.openSettings', BASE_URL_SETTING);
  }

  private async show(scope: JudgeScope): Promise<void> {
    this.sent = await preparing((token) => this.server.request('judgeState', scope, token));
    this.stale.fire(SENT);
    await vscode.window.showTextDocument(SENT);
  }

  private plan(scope: JudgeScope): Promise<JudgePlan> {
    return preparing((token) => this.server.request('judgePlan', scope, token));
  }
}

/** A notification stays for most of a second, so quicker work gets none. */
const UNNOTICED_MS = 600;

/** A large project takes seconds. What a cancelled request gives is incomplete, and is dropped. */
async function preparing<Result>(
  work: (token: vscode.CancellationToken) => Promise<Result>,
): Promise<Result> {
  const source = new vscode.CancellationTokenSource();
  const working = work(source.token);
  const location = vscode.ProgressLocation.Notification;
  const options = { location, title: 'Preparing questions. Nothing is sent.', cancellable: true };
  const timer = setTimeout(() => {
    void vscode.window.withProgress(options, (_, token) => {
      token.onCancellationRequested(() => source.cancel());
      return Promise.allSettled([working]);
    });
  }, UNNOTICED_MS);
  try {
    const result = await working;
    if (source.token.isCancellationRequested) throw new vscode.CancellationError();
    return result;
  } finally {
    clearTimeout(timer);
    source.dispose();
  }
}
