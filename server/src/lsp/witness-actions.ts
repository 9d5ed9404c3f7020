import fs from 'node:fs';
import {
  CodeActionKind,
  type CancellationToken,
  type ClientCapabilities,
  type CodeAction,
  type Connection,
} from 'vscode-languageserver';
import {
  SHOW_WITNESS,
  type ShownWitness,
  type UnitTestParams,
  type WitnessParams,
} from '../../../shared/src/witness-requests';
import { witnessLines } from '../witness/show/text';
import { cacheFolder } from '../workspace/options';
import { shortHash } from '../workspace/short-hash';
import type { Posted } from './board';
import { diagnosticOf } from './diagnostics';
import { tell } from './tell';
import { uriOf } from './uris';
import type { WitnessDesk } from './witness-requests';

export const SAVE_UNIT_TEST = 'grainline.saveUnitTest';
const SAVE_TITLE = 'Save as dbt unit test';

/** The code actions for witnesses, and what they do in a client that has no view for them. */
export class WitnessActions {
  /** The test of the finding that was last shown as text. */
  private savable: { readonly finding: string; readonly params: UnitTestParams } | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly desk: WitnessDesk,
    private readonly client: () => ClientCapabilities,
  ) {}

  async on(touched: readonly Posted[]): Promise<CodeAction[]> {
    if (touched.length === 0) return [];
    const { hasWitnesses } = await import('../witness/find');
    return touched
      .filter(({ finding }) => hasWitnesses(finding.rule))
      .flatMap(({ analysis, finding: { id, rule }, listed }) => {
        const action = (title: string, command: string, argument: object): CodeAction => ({
          title,
          kind: CodeActionKind.QuickFix,
          diagnostics: [diagnosticOf(listed)],
          command: { title, command, arguments: [argument] },
        });
        const params = { project: uriOf(analysis.project.root), finding: id };
        const show = action(`Show me ${rule} on a few rows`, SHOW_WITNESS, params);
        if (this.savable?.finding !== id) return show;
        return [show, action(SAVE_TITLE, SAVE_UNIT_TEST, this.savable.params)];
      });
  }

  async show(params: WitnessParams, token: CancellationToken): Promise<void> {
    const progress = await this.connection.window.createWorkDoneProgress();
    progress.begin('Seeking a witness', undefined, undefined, true);
    const either: CancellationToken = {
      isCancellationRequested: token.isCancellationRequested,
      onCancellationRequested: (listener) => {
        progress.token.onCancellationRequested(listener);
        return token.onCancellationRequested(listener);
      },
    };
    const shown = await this.desk.seek(params, either).finally(() => progress.done());
    const { unitTest } = shown;
    this.savable =
      unitTest && 'finding' in params ? { finding: params.finding, params: unitTest } : undefined;
    // One file a project, so that they do not pile up.
    const file = `${cacheFolder()}/witnesses/${shortHash(params.project)}/witness.txt`;
    fs.mkdirSync(file.slice(0, file.lastIndexOf('/')), { recursive: true });
    fs.writeFileSync(file, documentOf(shown));
    await this.open({ uri: uriOf(file) }, `The witness is in ${file}.`);
  }

  async save(params: UnitTestParams): Promise<void> {
    const { name, location, added } = await this.desk.save(params);
    const said = added ? `Added the unit test ${name}.` : `The unit test ${name} exists already.`;
    await this.open({ uri: location.uri, selection: location.range }, said);
  }

  private async open(
    document: Parameters<Connection['window']['showDocument']>[0],
    otherwise: string,
  ) {
    const { window } = this.connection;
    if (this.client().window?.showDocument?.support)
      await window.showDocument({ ...document, takeFocus: true });
    else tell(this.connection, 'Info', otherwise);
  }
}

function documentOf({ model, message, outcome, unitTest, noUnitTest }: ShownWitness): string {
  const next = unitTest
    ? `The finding now has the code action "${SAVE_TITLE}".`
    : noUnitTest && `It makes no dbt unit test. ${noUnitTest}`;
  const body = outcome.kind === 'uncovered' ? [outcome.reason] : witnessLines(outcome);
  return [`${model}: ${message}`, '', ...body, ...(next ? ['', next] : []), ''].join('\n');
}
