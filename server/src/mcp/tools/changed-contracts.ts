import * as z from 'zod';
import { grouped } from '../../../../shared/src/grouped';
import { counted } from '../../../../shared/src/counted';
import { byLevel } from '../../contracts/changes';
import type { Comparison, Consumer, ModelChange } from '../../workspace/comparison/comparison';
import { checkMigrations } from '../../workspace/migrations/check';
import { newFindings } from '../../workspace/findings/new-findings';
import { firstOf, fitted, ToolError } from '../answer';
import { findingLines, findingsIn, ranked, tallyOf, usableProjects, type Found } from '../checking';
import { unreadOf, unreadText } from '../gaps';
import type { ServedProject, Session } from '../session';
import { Showing } from '../showing';
import { selections } from '../subjects';
import { defineTool, PROJECT, SELECT, WITNESS } from '../tool';

/** An answer must leave the agent room to work. `select` gives the rest. */
const MAX_CAUSES = 8;
const MAX_CHANGES_OF_CAUSE = 8;
const MAX_CHANGES_OF_ONLY_CAUSE = 32;
const MAX_NEW_FINDINGS = 8;
/** Leaves room in the line for the change itself. */
const CONSUMERS_WIDTH = 140;

interface Changed {
  readonly project: ServedProject;
  readonly comparison: Comparison;
  readonly change: ModelChange;
}

export const changedContracts = defineTool({
  name: 'changed_contracts',
  title: 'See what your edits changed',
  description:
    'What the edits since the baseline did to the meaning of dbt models: grain, columns, NULLs, filters and value sets, each with its level (major or minor), the edit that caused it and the consumers that it hits; then the findings that are new. A rewrite that keeps the meaning shows nothing. Call it after every edit to SQL, YAML or macros. The baseline is the state when the server started, until rebase moves it.',
  input: z.object({ select: SELECT, witness: WITNESS, project: PROJECT }),
  *answer(session, { select, witness, project: name }) {
    const showing = new Showing(session, witness);
    const { usable, broken: gaps } = usableProjects(session, name);
    const changed: Changed[] = [];
    const found: Found[] = [];
    for (const { project, picked } of selections(usable, select)) {
      const { analysis, baseline } = project;
      const comparison = session.comparison(project);
      if (!comparison)
        throw new ToolError(
          `The baseline of ${session.nameOf(project)} has a broken dbt_project.yml. Call rebase, with a git ref such as HEAD.`,
        );
      const ids = comparison.suspects().filter((id) => picked?.has(id) ?? true);
      for (const id of ids) yield* comparison.prepare(id);
      const compared = comparison.all(ids);
      changed.push(...compared.changes.map((change) => ({ project, comparison, change })));
      gaps.push(...compared.gaps.map((gap) => unreadOf(session, analysis, gap)));
      // An edit can also bring a finding on a model's parent, or on the reader of a migrated table.
      const others = [
        ...ids.flatMap((id) => (analysis.project.node(id) ? analysis.project.parents(id) : [])),
        ...checkMigrations(analysis).raised.map(({ node }) => node.id),
      ].filter((id) => picked?.has(id) ?? true);
      const all = yield* findingsIn(project, new Set([...ids, ...others]), comparison);
      for (const finding of newFindings(all, analysis, baseline.analysis))
        if (!finding.suppressedBy) found.push({ project, finding });
    }
    const since = fitted([...new Set(usable.map(({ baseline }) => baseline.label))], '; ');
    const fresh = ranked(found);
    return [
      ...changeLines(session, changed, { since, hasGaps: gaps.length > 0, showing }),
      fresh.length > 0 ? `New findings: ${tallyOf(fresh)}.` : 'No new findings.',
      ...firstOf(
        fresh,
        MAX_NEW_FINDINGS,
        (each) => [...findingLines(session, each), ...showing.finding(each)],
        (more) => `… ${more} more: call findings with new_only.`,
      ),
      ...unreadText(gaps, 'Could not be compared'),
    ];
  },
});

function changeLines(
  session: Session,
  all: readonly Changed[],
  { since, hasGaps, showing }: { since: string; hasGaps: boolean; showing: Showing },
) {
  // Projects that share a package each see its changes.
  const changed = [...grouped(all, ({ change }) => changeText(change)).values()]
    .map(([first]) => first)
    .sort((a, b) => byLevel(a.change, b.change));
  if (changed.length === 0)
    return [`No contract ${hasGaps ? 'that could be compared has ' : ''}changed since ${since}.`];
  const tally = [...grouped(changed, ({ change }) => change.level)].map(
    ([level, some]) => `${some.length} ${level === 'none' ? 'that need no version' : level}`,
  );
  const models = new Set(changed.map(({ change }) => change.node.id)).size;
  const causes = grouped(changed, ({ change: { cause } }) => {
    const where = cause.place ? ` (${session.pathOf(cause.place.file)})` : '';
    return `Caused by ${cause.kind} ${cause.label}${where}:`;
  });
  return [
    `${counted(models, 'contract')} changed since ${since}: ${tally.join(', ')}.`,
    ...firstOf(
      [...causes],
      MAX_CAUSES,
      ([heading, some]) => [
        heading,
        ...firstOf(
          some,
          causes.size === 1 ? MAX_CHANGES_OF_ONLY_CAUSE : MAX_CHANGES_OF_CAUSE,
          ({ project: { analysis }, comparison, change }) => {
            const { place } = change.cause;
            const line = place
              ? ` [edit on line ${analysis.lines(place.file).lineAt(place.start) + 1}]`
              : '';
            return [`  ${changeText(change)}${line}`, ...showing.change(change, comparison)];
          },
          (more) => `  … ${more} more: ask with select.`,
        ),
      ],
      (more) => `… ${counted(more, 'further cause')}: ask with select.`,
    ),
  ];
}

function changeText({ level, kind, node, message, consumers }: ModelChange): string {
  const hit = consumers.toSorted((a, b) => Number(b.aggregates) - Number(a.aggregates));
  const hits =
    hit.length > 0 ? ` Hits ${fitted(hit.map(consumerText), ', ', CONSUMERS_WIDTH)}.` : '';
  return `${level} ${kind} in ${node.label}: ${message}${hits}`;
}

function consumerText({ kind, name, aggregates }: Consumer): string {
  return kind === 'exposure' ? `exposure ${name}` : name + (aggregates ? ' (aggregates)' : '');
}
