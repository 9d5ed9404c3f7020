import { attached } from '../../facts/attached';
import { domainText } from '../../facts/domains';
import { quoted } from '../../facts/evidence';
import type { Domain, Scope } from '../../facts/facts';
import type { Expression } from '../../plan/plan';
import { columnsIn } from '../../plan/walk';
import { relationsOf, type Related, type RuleContext } from '../rule';

/** A value of a known domain type, as a message names it. */
export interface Typed {
  readonly name: string;
  readonly domain: Domain;
}

/** The declarations that the examples of these rules share. */
export const EXAMPLE_TYPES = {
  'grainline.yml': `types:
  money: { fields: [currency] }
  usd: { refines: money, currency: USD }
  order_ref: {}
  customer_ref: {}
models:
  payments:
    columns:
      amount: { type: money, currency: { column: currency } }
      order_id: { type: order_ref }
  orders:
    columns:
      total: { type: usd }
      order_id: { type: order_ref }
      customer_id: { type: customer_ref }
`,
};

/** Most projects declare no types, and should pay nothing for these rules. */
export const readsTypes = attached((context: RuleContext): boolean =>
  relationsOf(context, 'scan').some(({ node }) => {
    const summary = node === undefined ? undefined : context.parent(node)?.summary;
    return summary?.columns.some(({ domain }) => domain);
  }),
);

export function nameIn(expression: Expression, scope: Scope): string {
  const columns = columnsIn(expression);
  const typed = columns.find(
    (column) => scope.of({ kind: 'column', column, span: column.span }).domain,
  );
  return (typed ?? columns[0])?.name ?? '';
}

export function described({ name, domain }: Typed): string {
  return `${quoted(name)} is ${quoted(domainText(domain))}`;
}

export function declarationOf({ name, domain }: Typed): Related {
  return { at: domain.site, message: `The declaration that gives ${quoted(name)} its type` };
}
