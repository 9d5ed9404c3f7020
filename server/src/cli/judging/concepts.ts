import type { Command } from 'commander';
import { counted, percent, withThousands } from '../../../../shared/src/counted';
import { SCHEMA_VERSION } from '../../../../shared/src/report';
import type { Agreement } from '../../../../shared/src/review';
import { conceptsOf, type Concepts, type JudgedPair } from '../../workspace/judged/claims/concepts';
import { judgedIn } from '../../workspace/judged/judged';
import { reading } from '../command';
import {
  faultText,
  openFromFlags,
  requireCoverage,
  warnOfBrokenFiles,
  type ProjectFlags,
} from '../open';
import { reportedCoverage } from '../check/report';
import { table } from '../table';
import { colour, highlighted, print, printable, printJson, warn } from '../terminal';

export function registerConcepts(program: Command): void {
  reading(
    program,
    'concepts',
    'list columns judged to be one concept under different names, and the reverse',
  ).action(runConcepts);
}

function runConcepts(dir: string | undefined, flags: ProjectFlags): void {
  const opened = openFromFlags(dir, flags);
  const { analysis, nodes } = opened;
  const coverage = reportedCoverage(analysis, requireCoverage(opened));
  warnOfBrokenFiles(analysis);
  for (const fault of judgedIn(analysis).faults()) warn(faultText(analysis, fault));
  const concepts = conceptsOf(analysis, nodes);
  if (flags.format === 'json') printJson({ schemaVersion: SCHEMA_VERSION, coverage, ...concepts });
  else print(conceptsText(concepts, coverage.unread));
}

export function conceptsText(concepts: Concepts, unread: number): string[] {
  const { pairs, judged, synonyms, homonyms, doubtedJoins, agreement } = concepts;
  const notes = [
    pairs === 0 && 'No two columns are joined or look alike, so there is nothing to judge.',
    judged > 0 && agreementText(agreement),
    pairs > 0 && `${withThousands(judged)} of ${counted(pairs, 'pair')} judged.`,
    judged < pairs &&
      `\`grainline judge same_concept\` asks about ${judged ? 'the rest' : 'them'}.`,
    unread > 0 && `${counted(unread, 'model')} could not be read; \`grainline check\` says why.`,
  ].filter((note) => note !== false);
  return [
    ...(judged > 0 ? section('One concept under different names', synonyms) : []),
    ...(judged > 0 ? section('One name for different concepts', homonyms) : []),
    ...(doubtedJoins.length > 0 ? section('Joined, but judged different', doubtedJoins) : []),
    ...notes.map(highlighted),
  ];
}

function section(title: string, pairs: readonly JudgedPair[]): string[] {
  const rows = pairs.map(({ columns, probability, joined, path, range }) => [
    probability.toFixed(2),
    ...columns.map(({ relation, column }) => printable(`${relation}.${column}`)),
    joined && path && range ? colour.dim(printable(`joined at ${path}:${range.start.line}`)) : '',
  ]);
  return [colour.bold(title), ...(rows.length > 0 ? table(rows) : ['  none']), ''];
}

function agreementText({ agree, disagree, unclear, rate }: Agreement): string {
  const joined = agree + disagree + unclear;
  if (joined === 0) return 'No judged pair is joined, so there is nothing to test the judge on.';

  const counts = `Of ${counted(joined, 'pair')} that the project joins on, the judge calls ${agree} the same, ${disagree} different and ${unclear} unsettled`;
  return rate
    ? `${counts}: ${percent(rate.value)} agreement (95% interval: ${percent(rate.low)} to ${percent(rate.high)}).`
    : `${counts}.`;
}
