import { counted, withThousands } from '../../../../shared/src/counted';
import { isRestedOn } from '../../judge/batches';
import type { Preview } from '../../judge/preview';
import type { JudgeOutcome } from '../../judge/run';
import { dollars } from '../../judge/tally';
import { FAMILIES } from '../../workspace/judged/families';
import type { Family } from '../../workspace/judged/family';
import { table } from '../table';
import { colour, printable } from '../terminal';

export function familyHelp(): string {
  const rows = FAMILIES.map(({ name, summary }) => [name, summary]);
  return ['', 'Families (default: all):', ...table(rows)].join('\n');
}

/** What to know before spending anything on these families. */
export function familyNotes(families: readonly Family[]): string[] {
  const idle = families.filter((family) => !isRestedOn(family)).map(({ name }) => name);
  const notes = idle.length > 0 ? [`no finding rests on ${idle.join(', ')}.`] : [];
  for (const { name, after = [] } of families) {
    const absent = after.filter((needed) => !families.some((each) => each.name === needed));
    if (absent.length === 0) continue;
    notes.push(`${name} builds on ${absent.join(' and ')}, of which only stored answers are used.`);
  }
  return notes;
}

export function outcomeText({ families, summary, answered }: JudgeOutcome): string[] {
  const rows = families
    .map(({ name, answered, cached, unanswered }) => ({
      name,
      all: [answered, cached, unanswered],
    }))
    .filter(({ all }) => all.some((count) => count > 0))
    .map(({ name, all }) => [name, ...all.map(withThousands)]);
  const heading = ['family', 'answered', 'in store', 'left'].map((text) => colour.bold(text));
  return [
    ...(rows.length > 0 ? [...table([heading, ...rows], ''), ''] : []),
    summary,
    ...(answered > 0 ? ['Commit .grainline/ to share the answers. Next: grainline review'] : []),
  ];
}

export function previewText(preview: Preview, url: string, capUsd: number): string[] {
  const { requests, questions, cached, estimatedTokens, estimatedUsd, provisional } = preview;
  const total =
    `${counted(questions, 'question')} in ${counted(requests.length, 'call')} to ${url}: ` +
    `about ${counted(estimatedTokens, 'token')}, ${dollars(estimatedUsd)}.`;
  return [
    ...requests.flatMap(({ family, model, body }) => [
      colour.bold(`# ${family} on ${printable(model)}`),
      ...JSON.stringify(body, null, 2).split('\n').map(escaped),
      '',
    ]),
    `Nothing was sent. A run would ask ${total}`,
    ...(cached > 0 ? [`The store already answers ${counted(cached, 'question')}.`] : []),
    ...(estimatedUsd > capUsd ? [`It would stop at the cap of ${dollars(capUsd)}.`] : []),
    ...provisional.map(
      ({ family, after }) =>
        `${family} builds on ${after.join(' and ')}: print it again once that is answered.`,
    ),
  ];
}

/** The same JSON, with nothing in it that a terminal would obey. */
function escaped(line: string): string {
  return line.replace(/[^ -~]/g, (unit) =>
    printable(unit) === unit ? unit : `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
