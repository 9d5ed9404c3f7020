import * as z from 'zod';
import { counted } from '../../../../shared/src/counted';
import { bySeverity, SEVERITIES } from '../../../../shared/src/severity';
import { newFindings } from '../../workspace/findings/new-findings';
import { otherGaps } from '../../workspace/findings/project-checks';
import { firstOf } from '../answer';
import { findingLines, findingsIn, ranked, tallyOf, usableProjects } from '../checking';
import type { Found } from '../checking';
import { unreadAmong, unreadOf, unreadText } from '../gaps';
import { selections } from '../subjects';
import { defineTool, PROJECT, SELECT, WITNESS } from '../tool';
import { Showing } from '../showing';

const PAGE = 15;

export const findings = defineTool({
  name: 'findings',
  title: 'Find wrong-result bugs',
  description:
    'The bugs that `grainline check` finds in dbt models: joins that double a total, filters that undo a left join, NULL traps, unstable deduplication and the like, the most severe first, each with file, line and evidence. Give select for the models that you are working on.',
  input: z.object({
    select: SELECT,
    severity: z.enum(SEVERITIES).default('info').describe('The least severe to list'),
    new_only: z.boolean().default(false).describe('Only those that the baseline lacks'),
    offset: z.int().min(0).default(0).describe('How many to skip, for the next page'),
    witness: WITNESS,
    project: PROJECT,
  }),
  *answer(session, { select, severity, new_only: newOnly, offset, witness, project: name }) {
    const showing = new Showing(session, witness);
    const { usable, broken: gaps } = usableProjects(session, name);
    const found: Found[] = [];
    const checked = new Set<string>();
    for (const { project, picked } of selections(usable, select)) {
      const { analysis, baseline } = project;
      const comparison = newOnly ? session.comparison(project) : undefined;
      const all = yield* findingsIn(project, picked, comparison);
      if (comparison) for (const { node } of all) yield* baseline.analysis.prepare(node.id);
      const shown = comparison ? newFindings(all, analysis, baseline.analysis) : all;
      found.push(...shown.map((finding) => ({ project, finding })));
      const ids = analysis.checked().flatMap(({ id }) => ((picked?.has(id) ?? true) ? id : []));
      for (const id of ids) checked.add(id);

      gaps.push(
        ...unreadAmong(session, analysis, ids),
        ...otherGaps(project.findings).map((gap) => unreadOf(session, analysis, gap)),
      );
    }
    const all = ranked(found);
    const live = all.filter(({ finding }) => !finding.suppressedBy);
    const listed = live.filter(({ finding }) => bySeverity(finding, { severity }) <= 0);
    const suppressed = all.length > live.length ? `; ${all.length - live.length} suppressed` : '';
    return [
      `${newOnly ? 'New findings' : 'Findings'} in ${counted(checked.size, 'model')}: ${tallyOf(live)}${suppressed}.`,
      ...firstOf(
        listed.slice(offset),
        PAGE,
        (each) => [...findingLines(session, each), ...showing.finding(each)],
        (more) => `… ${more} more: ask with offset ${offset + PAGE}, or with select.`,
      ),
      ...unreadText(gaps),
    ];
  },
});
