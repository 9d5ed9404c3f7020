import { resolved } from '../../facts/definitions';
import { quoted } from '../../facts/evidence';
import { formOf } from '../../facts/forms';
import { PICKS_BY } from '../../facts/functions';
import type { Expression, Measure, Relation } from '../../plan/plan';
import { nameOfValue } from '../groupings';
import { scopeOf } from '../joins/occurrences';
import { defineRule } from '../rule';

export const ranksByDegrees = defineRule({
  name: 'ranks_by_degrees',
  severity: 'warning',
  summary: 'Rows are ranked by a distance, length or area that is measured in degrees.',
  why:
    'ST_Distance, ST_Length and ST_Area treat longitude and latitude as a flat grid. Away from the ' +
    'equator a degree of longitude is shorter than one of latitude, so the nearest or largest in ' +
    'degrees need not be so on the ground. Reproject with ST_Transform, or measure on a sphere.',
  quiet:
    'The shapes were reprojected, are built from x and y, or are of a geography type; or their ' +
    'type is unknown on an engine that has both kinds.',
  example: {
    files: { 'seeds/shops.csv': 'shop_id,lon,lat\n' },
    bad: `select shop_id,
  rank() over (order by st_distance(st_point(lon, lat), st_point(13.4, 52.5))) as nearness
from {{ ref('shops') }}`,
    good: `select shop_id,
  rank() over (order by st_distance_sphere(st_point(lat, lon), st_point(52.5, 13.4))) as nearness
from {{ ref('shops') }}`,
  },
  *check(context) {
    for (const operator of context.relations) {
      for (const expression of rankingValuesOf(operator)) {
        if (formOf(expression, scopeOf(operator, context)) !== 'degrees') continue;
        const measure = resolved(expression, context.plan);
        const name = expression.kind === 'call' ? expression.name : nameOfValue(expression);
        yield {
          at: expression,
          about: [name],
          message:
            `${quoted(name || 'The order')} is measured on shapes that nothing reprojects. In degrees, ` +
            'east to west counts for more than it does on the ground, so the wrong row can rank first.',
          related: measure === expression ? [] : [{ at: measure, message: 'Where it is measured' }],
        };
      }
    }
  },
});

function rankingValuesOf(operator: Relation): readonly Expression[] {
  const ofCall = ({ name, order, arguments: operands }: Measure) => [
    ...order.map(({ expression }) => expression),
    ...(PICKS_BY.has(name) ? operands.slice(1, 2) : []),
  ];
  switch (operator.kind) {
    case 'window':
      return operator.calls.flatMap(({ over }) => over.order.map(({ expression }) => expression));
    case 'aggregate':
      return operator.measures.flatMap(ofCall);
    case 'distinct':
      return operator.on?.order.map(({ expression }) => expression) ?? [];
    case 'sort':
      return operator.limit ? operator.order.map(({ expression }) => expression) : [];
    default:
      return [];
  }
}
