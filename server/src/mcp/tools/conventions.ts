import * as z from 'zod';
import { openConventions } from '../../conventions/open';
import { classOf, survey } from '../../conventions/survey';
import type { NodeId } from '../../project/node';
import { firstOf } from '../answer';
import { findingLines, ranked, tallyOf, usableProjects } from '../checking';
import { faultText } from '../gaps';
import type { ServedProject, Session } from '../session';
import { selections } from '../subjects';
import { defineTool, PROJECT, SELECT } from '../tool';

const PAGE = 15;

export const conventions = defineTool({
  name: 'conventions',
  title: "Check the team's conventions",
  description:
    'Where the project breaks the checks of its dbt-bouncer configuration (names, descriptions, tests, lineage), from the files as they are now, with no dbt run. Give select for the models that you have changed.',
  input: z.object({
    select: SELECT,
    offset: z.int().min(0).default(0).describe('How many to skip, for the next page'),
    project: PROJECT,
  }),
  *answer(session, { select, offset, project: name }) {
    const chosen = selections(usableProjects(session, name).usable, select);
    for (const { project } of chosen) yield* project.analysis.project.prepare();
    return chosen.map(
      ({ project, picked }) =>
        () =>
          linesOf(session, project, picked, offset),
    );
  },
});

async function linesOf(
  session: Session,
  project: ServedProject,
  picked: ReadonlySet<NodeId> | undefined,
  offset: number,
): Promise<string[]> {
  const { analysis, findings } = project;
  const name = analysis.project.name();
  const opened = await openConventions(findings, 'command');
  if (!opened) return [`${name} has no dbt-bouncer configuration.`];
  const surveyed = survey(opened, picked);
  const live = surveyed.findings.filter(({ suppressedBy }) => !suppressedBy);
  const found = ranked(live.map((finding) => ({ project, finding })));
  const skipped = surveyed.tallies.map(classOf).filter(({ status }) => status === 'not_run');
  return [
    `Conventions of ${name}: ${tallyOf(found)}.`,
    ...opened.faults().map((fault) => `Mend this: ${faultText(session, analysis, fault)}`),
    ...firstOf(
      found.slice(offset),
      PAGE,
      (each) => findingLines(session, each),
      (more) => `… ${more} more: ask with offset ${offset + PAGE}, or with select.`,
    ),
    ...firstOf(
      skipped,
      PAGE,
      (each) => [`Not run: ${each.name}. ${each.reason}`],
      (more) => `… ${more} more were not run.`,
    ),
  ];
}
