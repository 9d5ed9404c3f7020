import { messageOf } from '../../../../shared/src/message-of';
import type { WitnessOutcome } from '../../../../shared/src/witness';
import { witnessLines } from '../../witness/show/text';
import { isGrainChange, Witnesses } from '../../witness/show/witnesses';
import type { Analysis } from '../../workspace/analysis';
import type { Comparison, ModelChange } from '../../workspace/comparison/comparison';
import { Findings, type Finding } from '../../workspace/findings/findings';
import { Refusal } from '../exit';
import { CLEAR_LINE, colour, highlighted } from '../terminal';

/** What was found for each finding or change that rows were sought for. */
export type Outcomes = ReadonlyMap<Finding | ModelChange, WitnessOutcome>;

export interface Sought {
  readonly analysis: Analysis;
  readonly findings?: readonly Finding[];
  readonly comparison?: Comparison;
  readonly changes?: readonly ModelChange[];
}

/** DuckDB starts only if there is something to run on it. */
export async function seekWitnesses(sought: Sought): Promise<Outcomes> {
  const { analysis, findings = [], comparison, changes = [] } = sought;
  const { hasWitnesses } = await import('../../witness/find');
  const [witnesses, source] = [new Witnesses(), new Findings(analysis)];
  const searches = new Map<Finding | ModelChange, () => Promise<WitnessOutcome>>();
  for (const finding of findings.filter(({ rule }) => hasWitnesses(rule)))
    searches.set(finding, () => witnesses.ofFinding(finding, source));
  for (const change of changes.filter(isGrainChange))
    if (comparison) searches.set(change, () => witnesses.ofChange(change, comparison));
  const outcomes = new Map<Finding | ModelChange, WitnessOutcome>();
  try {
    for (const [subject, search] of searches) {
      showProgress(`Seeking witness ${outcomes.size + 1} of ${searches.size}`);
      outcomes.set(subject, await search());
    }
  } catch (error) {
    throw new Refusal(messageOf(error));
  } finally {
    showProgress('');
    await witnesses.close();
  }
  return outcomes;
}

/** The lines that follow a finding or a change in a text report. */
export function witnessText(outcome: WitnessOutcome | undefined, indent = '  '): string[] {
  const style = {
    prose: highlighted,
    heading: colour.bold,
    marks: { fault: colour.red, missing: colour.green },
  };
  const lines = witnessLines(outcome, style).map((line) => line && indent + line);
  return lines.length > 1 ? ['', ...lines] : lines;
}

function showProgress(text: string): void {
  if (process.stderr.isTTY && process.env.TERM !== 'dumb') process.stderr.write(CLEAR_LINE + text);
}
