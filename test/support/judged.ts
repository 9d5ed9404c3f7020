import { stamped, type NewJudgment } from '../../server/src/store/judgments';
import { FAMILIES } from '../../server/src/workspace/judged/families';
import type { Posed } from '../../server/src/workspace/judged/family';
import { judgedIn, type PosedAsk } from '../../server/src/workspace/judged/judged';
import { projectWith, type TestOptions, type TestProject } from './project';

type Files = Readonly<Record<string, string>>;

/** An option (given 0.9), the probability of `true`, or the probabilities of some options. */
export type Answer = string | number | Readonly<Record<string, number>>;

/** Undefined leaves the question unanswered. */
export type Answering = (question: Posed, ask: PosedAsk) => Answer | undefined;

/** `projectWith`, with these answers in its store. */
export function judgedProject(files: Files, answering: Answering, options?: TestOptions) {
  return projectWith({ ...files, ...judgmentFiles(files, answering, options) }, options);
}

/** The store's files for these answers, to lay over this project or an edited one. */
export function judgmentFiles(files: Files, answering: Answering, options?: TestOptions): Files {
  const store: Record<string, string> = {};
  let project = projectWith(files, options);
  for (const { name, after } of FAMILIES) {
    if (after) project = projectWith({ ...files, ...store }, options);
    const lines = asksIn(project, name).flatMap((ask) =>
      ask.questions.flatMap((question) => {
        const answer = answering(question, ask);
        return answer === undefined ? [] : [stamped(judgmentOf(question, answer))];
      }),
    );
    if (lines.length === 0) continue;
    const text = lines.map((line) => `${JSON.stringify(line)}\n`).join('');
    store[`.grainline/judgments/${lines[0]?.id}.jsonl`] = text;
  }
  return store;
}

/** A family's questions on all of the project's own nodes. */
export function asksIn({ analysis }: Pick<TestProject, 'analysis'>, name: string): PosedAsk[] {
  const family = FAMILIES.find((each) => each.name === name);
  if (!family) throw new Error(`there is no family named ${name}`);
  const nodes = analysis.project.nodes().filter(({ own }) => own);
  return nodes.flatMap((node) => judgedIn(analysis).asks(node, family));
}

/** For `Judged.record`, in a project on disk. */
export function judgmentOf(question: Posed, answer: Answer): NewJudgment {
  const { family, node, subject, stateHash, about } = question;
  const given =
    typeof answer === 'number'
      ? { true: answer }
      : typeof answer === 'string'
        ? { [answer]: 0.9 }
        : answer;
  const options = Object.keys(family.options);
  const unknown = Object.keys(given).find((option) => !options.includes(option));
  if (unknown) throw new Error(`${family.name} has no option ${unknown}`);
  const rest = options.filter((option) => !(option in given));
  const left = 1 - Object.values(given).reduce((sum, each) => sum + each, 0);
  const share = Math.max(0, Number((left / rest.length).toFixed(6)));
  return {
    family: family.name,
    version: family.version,
    subject,
    state: stateHash,
    asked: 'jev-latest',
    answeredBy: 'test-model',
    probabilities: { ...given, ...Object.fromEntries(rest.map((option) => [option, share])) },
    model: node.label,
    about: about.join(', '),
  };
}
