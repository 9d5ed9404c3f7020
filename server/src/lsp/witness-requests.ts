import type { CancellationToken, Connection } from 'vscode-languageserver';
import type { ResultOf } from '../../../shared/src/protocol';
import { STARTS_GIT } from '../../../shared/src/trust';
import type {
  ShownWitness,
  UnitTestParams,
  WitnessParams,
} from '../../../shared/src/witness-requests';
import { applied } from '../text/edit';
import { Lines } from '../text/lines';
import { isGrainChange, Witnesses } from '../witness/show/witnesses';
import type { OpenProject } from '../workspace/workspace';
import { workspaceEdit } from './quick-fixes';
import { locationOf, rangeOf } from './ranges';
import { answer, signalOf } from './requests';
import type { Session } from './session';
import { uriOf } from './uris';

/** Answers "Show me" and "Save as dbt unit test". */
export class WitnessDesk {
  private readonly witnesses = new Witnesses();

  constructor(
    private readonly connection: Connection,
    private readonly session: () => Session,
  ) {
    answer(connection, 'witness', (params, token) => this.seek(params, token));
    answer(connection, 'saveUnitTest', (params) => this.save(params));
  }

  close(): Promise<void> {
    return this.witnesses.close();
  }

  async seek(params: WitnessParams, token: CancellationToken): Promise<ShownWitness> {
    const project = this.session().projectAt(params.project);
    const signal = signalOf(token);
    return 'finding' in params
      ? this.ofFinding(project, params.finding, signal)
      : this.ofChange(project, params.model, signal);
  }

  async save({ project, node: id, ...subject }: UnitTestParams): Promise<ResultOf<'saveUnitTest'>> {
    const { unitTestOf } = await import('../witness/unit-test/save');
    const { analysis } = this.session().projectAt(project);
    const node = analysis.project.node(id);
    if (!node?.own) throw new Error('That model is gone.');
    const test = unitTestOf({ ...subject, node }, analysis);
    if ('reason' in test) throw new Error(test.reason);
    const { name, file, change } = test;
    const [uri, lines] = [uriOf(file), analysis.lines(file)];
    if (change) {
      const edit = workspaceEdit(uri, lines, { edits: [change.edit], creates: change.creates });
      const result = await this.connection.workspace.applyEdit({ label: 'Add unit test', edit });
      if (!result.applied) throw new Error(result.failureReason ?? 'The editor refused the edit.');
    }
    const after = change ? new Lines(applied(lines.text, [change.edit])) : lines;
    const start = Math.max(0, after.text.indexOf(name, change?.edit.start));
    const range = rangeOf(after, { start, end: start + name.length });
    return { name, location: { uri, range }, added: change !== undefined };
  }

  private async ofFinding(
    { analysis, findings }: OpenProject,
    id: string,
    signal: AbortSignal,
  ): Promise<ShownWitness> {
    const posted = this.session().publisher.board.find(analysis, id);
    const { node, rule, message } = posted.finding;
    if (analysis.digest(node.id).status === 'unread')
      throw new Error(`${node.label} cannot be read as it is now, so it cannot be run.`);
    // What is on show may be older than the text.
    const finding = findings.of(node.id).find((each) => each.id === id) ?? posted.finding;
    const location = locationOf(analysis, finding.place);
    const outcome = await this.witnesses.ofFinding(finding, findings, signal);
    const shown = { model: node.label, message, location, outcome };
    if (outcome.kind !== 'found') return shown;
    const { entryOf } = await import('../witness/unit-test/entry');
    const { witness } = outcome;
    const made = entryOf({ node, rule, witness }, analysis);
    if ('reason' in made) return { ...shown, noUnitTest: made.reason };
    const project = uriOf(analysis.project.root);
    return { ...shown, unitTest: { project, node: node.id, rule, witness } };
  }

  private async ofChange(
    { analysis, yardstick }: OpenProject,
    model: string,
    signal: AbortSignal,
  ): Promise<ShownWitness> {
    if (yardstick.name !== undefined) this.session().trust.require(STARTS_GIT);
    const comparison = yardstick.comparison();
    const node = analysis.project.nodes().find(({ label }) => label === model);
    const change = node && comparison?.of(node.id).find(isGrainChange);
    if (!comparison || !change)
      throw new Error(`As it is now, ${model} has no change of grain to show.`);
    const outcome = await this.witnesses.ofChange(change, comparison, signal);
    return { model, message: change.message, outcome };
  }
}
