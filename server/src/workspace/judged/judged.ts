import type { Fault, Node, NodeId } from '../../project/node';
import type { JudgmentRecord, NewJudgment } from '../../store/judgments';
import type { Analysis } from '../analysis';
import { Verdicts } from '../findings/verdicts';
import { FAMILIES } from './families';
import type { Family, FamilyContext, Judgment, Posed } from './family';
import { KeptRows } from './kept-rows';
import { pose, type PosedAsk } from './pose';
import { StoredJudgments } from './stored';

export type { PosedAsk } from './pose';

/** A project's questions and stored answers. It never calls out, and is free if none is stored. */
export interface Judged {
  /** Every question of a family on a node, answered or not. */
  asks(node: Node, family: Family): readonly PosedAsk[];
  /** Whether this judging model has answered this very state, here or on another node. */
  isAnswered(question: Posed, judgingModel: string): boolean;
  /** A node's judgments, stale ones included; of every family by default. */
  of(node: Node, family?: string): readonly Judgment[];
  /** Returns once they are on disk and in force. */
  record(judgments: readonly NewJudgment[]): void;
  faults(): Fault[];
  /** What a family asks with. */
  readonly context: FamilyContext;
  /** What facts and findings rest on: the same, less the answers that a person disagreed with. */
  readonly trusted: FamilyContext;
  readonly verdicts: Verdicts;
  /** Some stored answer to the question that has this hash, whether or not it is still asked. */
  answerTo(stateHash: string): JudgmentRecord | undefined;
  /** Every stored answer on a subject, the latest first. */
  answersOn(subject: string): readonly JudgmentRecord[];
  /**
   * Another state of the same project, such as a baseline, under this one's stored answers. Its
   * steps do not hear of new answers, so it is not for a family that goes `after` another.
   */
  over(other: Analysis): Judged;
}

const opened = new WeakMap<Analysis, Judged>();

export function judgedIn(analysis: Analysis): Judged {
  const { project, host } = analysis;
  const judged =
    opened.get(analysis) ??
    new ProjectJudgments(
      analysis,
      new StoredJudgments(project.root, host),
      new Verdicts(project.root, host),
      new KeptRows(project.root, host),
    );
  opened.set(analysis, judged);
  return judged;
}

class ProjectJudgments implements Judged {
  readonly context: FamilyContext;
  readonly trusted: FamilyContext;
  private readonly others = new WeakMap<Analysis, Judged>();
  private readonly asking = new Map<Family, (id: NodeId) => readonly PosedAsk[]>();

  constructor(
    private readonly analysis: Analysis,
    private readonly stored: StoredJudgments,
    readonly verdicts: Verdicts,
    kept: KeptRows,
  ) {
    this.context = {
      analysis,
      kept,
      judgments: (node, family) => this.of(node, family).filter(({ stale }) => !stale),
    };
    const isDisputed = ({ question, answer }: Judgment) => {
      const verdict = verdicts.on({ id: question.subject, evidence: question.stateHash, answer });
      return verdict?.by === 'human' && verdict.verdict === 'disagree';
    };
    this.trusted = {
      analysis,
      kept,
      judgments: (node, family) =>
        this.context.judgments(node, family).filter((each) => !isDisputed(each)),
    };
  }

  asks(node: Node, family: Family): readonly PosedAsk[] {
    const { host, project } = this.analysis;
    const step =
      this.asking.get(family) ??
      host.memo((id: NodeId) => {
        const present = project.node(id);
        return present ? pose(family, present, this.context) : [];
      });
    this.asking.set(family, step);
    return step(node.id);
  }

  isAnswered(question: Posed, judgingModel: string): boolean {
    return this.answersTo(question).some(({ asked }) => asked === judgingModel);
  }

  of(node: Node, family?: string): readonly Judgment[] {
    return FAMILIES.filter(({ name }) => (family ?? name) === name && this.stored.has(name))
      .flatMap((each) => this.asks(node, each))
      .flatMap(({ questions }) => questions.flatMap((each) => this.judgmentOn(each) ?? []));
  }

  answerTo(stateHash: string): JudgmentRecord | undefined {
    return this.stored.all().byState.get(stateHash)?.[0];
  }

  answersOn(subject: string): readonly JudgmentRecord[] {
    return this.stored.all().bySubject.get(subject) ?? [];
  }

  record(judgments: readonly NewJudgment[]): void {
    this.stored.record(judgments);
  }

  faults(): Fault[] {
    return [...this.stored.faults(), ...this.context.kept.faults()];
  }

  over(other: Analysis): Judged {
    const judged =
      this.others.get(other) ??
      new ProjectJudgments(other, this.stored, this.verdicts, this.context.kept);
    this.others.set(other, judged);
    return judged;
  }

  private answersTo(question: Posed): JudgmentRecord[] {
    const records = this.stored.all().byState.get(question.stateHash) ?? [];
    return records.filter((record) => fits(record, question.family));
  }

  /** The configured judging model's answer comes first, then the latest. */
  private judgmentOn(question: Posed): Judgment | undefined {
    const { model } = this.analysis.project.settings().judge;
    const answers = this.answersTo(question);
    const fresh = answers.find(({ asked }) => asked === model) ?? answers[0];
    const earlier = this.stored.all().bySubject.get(question.subject);
    const record = fresh ?? earlier?.find((each) => fits(each, question.family));
    const [likeliest] = Object.entries(record?.probabilities ?? {}).sort(([, a], [, b]) => b - a);
    if (!record || !likeliest) return undefined;
    const [answer, probability] = likeliest;
    return { question, record, answer, probability, stale: !fresh };
  }
}

/** A record that was edited, or is of an earlier version, may name options that there are not. */
function fits({ family, probabilities }: JudgmentRecord, { name, options }: Family): boolean {
  const given = Object.keys(probabilities);
  return family === name && given.length > 0 && given.every((it) => Object.hasOwn(options, it));
}
