import { listed, quoted } from '../../facts/evidence';
import { defineRule } from '../rule';
import { columnListOf } from './missing-column';
import { shapeOf } from './stars';

export const selectStarPastStaging = defineRule({
  name: 'select_star_past_staging',
  severity: 'info',
  summary: "A published model's columns follow a parent's, through `*`.",
  why:
    'A column that is added, renamed or dropped upstream reaches readers outside the project, ' +
    'with no edit to this model for anyone to review. List the columns.',
  quiet:
    'The model is not published, or the star reads a CTE that lists its columns, as in ' +
    '`select * from final`.',
  example: {
    bad: `{{ config(access='public') }}\nselect * from {{ ref('products') }}`,
    good: `{{ config(access='public') }}\nselect product_id, name, category from {{ ref('products') }}`,
  },
  onlyIfPublished: true,
  *check({ branch, node, plan, parent }) {
    if (branch !== 'full' || node.kind !== 'model') return;
    const { scans, selects } = shapeOf(plan.root);
    const [select] = selects;
    if (!select || scans.length === 0) return;
    const parents = [...new Map(scans.map((scan) => [scan.name, scan.node]))];
    const star = select.items.find(({ written }) => written === 'star')?.column;
    yield {
      at: star ?? select,
      about: [],
      message: `${quoted(node.label)} takes its columns from ${listed(parents.map(([name]) => name))} through \`*\`, so a change there changes its shape.`,
      related: parents.flatMap(([name, id]) => {
        const summary = id === undefined ? undefined : parent(id)?.summary;
        if (id === undefined || !summary) return [];
        return { at: columnListOf(id, summary), message: `The columns of ${quoted(name)}` };
      }),
    };
  },
});
