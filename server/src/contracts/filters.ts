import type { PlanFacts } from '../facts/facts';
import { verdictOf } from '../facts/nullability';
import type { Column } from '../plan/expression';
import { sourcesOf } from '../plan/live';
import type { Expression, Join, Plan, Relation } from '../plan/plan';
import { columnsIn, conjunctsOf, inputsOf, outputOf, withoutAlias } from '../plan/walk';
import type { BranchName, RenderedBranch } from '../project/rendering';
import type { Span } from '../text/span';
import { tablesIn } from './aliases';
import { compared, conjunctsIn } from './conditions';
import {
  demandsBelow,
  demandsOn,
  demandsText,
  NO_DEMANDS,
  withCondition,
  type Demands,
} from './demands';
import { rewriter, term, termsIn, unordered, type Term } from './term';
import type { Terms } from './terms';

/** One condition on a model's rows, wherever it is written. */
export interface Filter {
  readonly condition: Term;
  /** It picks the rows that an outer join or a subquery looks up, and drops none of the model's. */
  readonly lookUp: boolean;
  /** It says only what is known of every row anyway. */
  readonly idle: boolean;
  /** Which use it tests, of a table that is joined in twice. */
  readonly use?: string | undefined;
  readonly text: string;
  readonly written: Written;
}

/** A range of a branch's rendered SQL. */
export interface Written {
  readonly kind: 'written';
  readonly branch: BranchName;
  readonly span: Span;
}

interface Branch {
  readonly rendered: RenderedBranch;
  readonly plan: Plan;
  readonly facts: PlanFacts;
}

type Notes = Partial<Pick<Filter, 'idle' | 'use'>> & { readonly prefix?: string };

/** A condition over a union is one on each arm. Unions of unions multiply, so this ends it. */
const MAX_ARMS = 64;

export function filtersOf(
  branch: Branch,
  terms: Terms,
  uses: ReadonlyMap<Column, string>,
): Filter[] {
  const collector = new Collector(branch, terms, uses);
  collector.visit(branch.plan.root, false);
  return collector.filters;
}

class Collector {
  readonly filters: Filter[] = [];
  private readonly seen = new Set<string>();
  /** The `is null` tests that only say that an outer join found no match. */
  private readonly absorbed = new Set<Expression>();

  constructor(
    private readonly branch: Branch,
    private readonly terms: Terms,
    private readonly uses: ReadonlyMap<Column, string>,
  ) {}

  visit(relation: Relation, lookUp: boolean, later: Demands = NO_DEMANDS): void {
    const above = demandsOn(relation, later);
    const key = `${relation.id} ${lookUp} ${demandsText(above)}`;
    if (this.seen.has(key)) return;
    this.seen.add(key);
    if (relation.kind === 'join') {
      this.join(relation, lookUp, above);
    } else if (relation.kind === 'filter') {
      const { condition, input } = relation;
      this.visit(input, lookUp, withCondition(above, condition, this.terms));
      this.condition(condition, lookUp, input);
    } else if (relation.kind === 'set' && relation.operator === 'except') {
      for (const [index, arm] of relation.arms.entries()) {
        this.visit(arm, lookUp || index > 0);
        if (index > 0) this.add(noMatchIn(arm), lookUp, arm.span, { prefix: 'except ' });
      }
    } else {
      const inputs = relation.kind === 'cte' ? [relation.cte.body] : inputsOf(relation);
      const below = demandsBelow(relation, above);
      for (const source of sourcesOf(relation)) {
        if (inputs.includes(source)) this.visit(source, lookUp, below);
        else this.visit(source, true);
      }
      if (relation.kind === 'distinct' && relation.on) {
        const rank = this.terms.rowNumber(relation.on.expressions, relation.on.order);
        this.add(compared('=', rank, term('1')), lookUp, relation.span);
      } else if (relation.kind === 'sort' && relation.limit) {
        const { count, span } = relation.limit;
        this.add(term(`limit ${count ?? ''}`, this.terms.order(relation.order)), lookUp, span);
      }
    }
  }

  private join(join: Join, lookUp: boolean, above: Demands): void {
    const { type, left, right, condition } = join;
    // A later filter that needs a value of the padded side makes an outer join an inner one.
    const isPadded = (side: Relation) => !outputOf(side).some((each) => above.present.has(each));
    const padsLeft = (type === 'right' || type === 'full') && isPadded(left);
    const padsRight = type === 'anti' || ((type === 'left' || type === 'full') && isPadded(right));
    const matched = condition ? withCondition(above, condition, this.terms) : above;
    this.visit(left, lookUp || (padsLeft && !padsRight), padsRight ? above : matched);
    this.visit(right, lookUp || (padsRight && !padsLeft), padsLeft ? above : matched);
    if (condition) this.condition(condition, lookUp || padsLeft || padsRight, undefined, join);

    if (type === 'anti') this.add(noMatchIn(right), lookUp, join.span);
    if (padsLeft === padsRight) return;
    const padded = padsLeft ? left : right;
    for (const [column, { nullability }] of this.branch.facts.at(padded).columns) {
      const test = above.absent.get(column);
      if (!test || !(matched.present.has(column) || verdictOf(nullability) === 'never')) continue;
      this.absorbed.add(test);
      this.add(noMatchIn(padded), lookUp, test.span);
    }
  }

  private condition(whole: Expression, lookUp: boolean, input?: Relation, join?: Join): void {
    for (const written of conjunctsOf(whole)) {
      if (this.absorbed.has(written) || this.subquery(written, lookUp)) continue;
      const idle = input !== undefined && this.isIdle(written, input);
      const span = join && join.written !== 'on' ? this.usingOf(join) : written.span;
      const [use, ...others] = new Set(columnsIn(written).map((column) => this.uses.get(column)));
      for (const conjunct of conjunctsIn(this.terms.of(written)))
        this.add(conjunct, lookUp, span, { idle, use: others.length === 0 ? use : undefined });
    }
  }

  /** EXISTS and IN are read as the joins that they can be written as. */
  private subquery(written: Expression, lookUp: boolean): boolean {
    const part = withoutAlias(written.kind === 'not' ? written.operand : written);
    if (part.kind !== 'subquery' || (part.form !== 'exists' && part.form !== 'in')) return false;
    const negated = part.negated !== (written.kind === 'not');
    const [column] = outputOf(part.query);
    this.visit(part.query, lookUp || negated);
    if (part.operand && column) {
      const link = compared('=', this.terms.of(part.operand), this.terms.column(column));
      this.add(link, lookUp || negated, written.span);
    }
    if (negated) this.add(noMatchIn(part.query), lookUp, written.span);
    return true;
  }

  private usingOf({ span }: Join): Span {
    const at = this.branch.rendered.text.slice(span.start, span.end).search(/using\s*\([^()]*\)$/i);
    return { start: span.start + Math.max(at, 0), end: span.end };
  }

  private isIdle(written: Expression, input: Relation): boolean {
    if (written.kind !== 'is' || written.test !== 'null' || !written.negated) return false;
    const { operand } = written;
    const facts =
      operand.kind === 'column' && this.branch.facts.at(input).columns.get(operand.column);
    return facts ? verdictOf(facts.nullability) === 'never' : false;
  }

  private add(
    whole: Term,
    lookUp: boolean,
    span: Span,
    { idle = false, prefix = '', use }: Notes = {},
  ): void {
    const { text: sql, name: branch } = this.branch.rendered;
    const text = prefix + sql.slice(span.start, span.end);
    for (const condition of onEachArm(whole, MAX_ARMS))
      this.filters.push({
        condition,
        lookUp,
        idle,
        use,
        text,
        written: { kind: 'written', branch, span },
      });
  }
}

function onEachArm(condition: Term, room: number): Term[] {
  const first = plainParts(condition).find(({ union }) => union);
  if (!first || first.parts.length > room) return [condition];
  return first.parts.flatMap((_, arm) => {
    const picked = rewriter(({ union, parts }) => (union === first.union ? parts[arm] : undefined));
    return onEachArm(picked(condition), room / first.parts.length);
  });
}

/** An aggregate or a window over a union is not the same as one over each arm. */
function plainParts(condition: Term): Term[] {
  const parts = termsIn(condition);
  return parts.some(({ op, table }) => !table && /^(?:aggregate|over|limit) /.test(op))
    ? []
    : parts;
}

function noMatchIn(relation: Relation): Term {
  return unordered(
    'no match',
    tablesIn(relation).map((table) => ({ op: '*', parts: [], table })),
  );
}
