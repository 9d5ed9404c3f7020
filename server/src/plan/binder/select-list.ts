import { star } from '../../sql/grammar/nodes';
import type * as syntax from '../../sql/syntax';
import type { Span } from '../../text/span';
import type { Column } from '../expression';
import type { Expression, ProjectItem, Relation } from '../plan';
import { hole, reference } from './builder';
import { expandInSelect } from './expand';
import { bindExpression } from './expressions';
import { type Bound, Listing, type Reach } from './listing';
import { type Spelling, spellingOf, UNNAMED } from './names';
import { likeliest } from './namespace';
import type { Scope, Selected } from './scope';
import { bindStar, fieldsOf, type Opening, type Spread } from './star';
import { returnsRows, tableFunction } from './table-functions';

/** The items of one SELECT, bound over its FROM clause. */
export class SelectList {
  /** The items up to the first one that stands for an unknown number of columns. */
  readonly leading: Selected[] = [];
  /** Every item but those of open stars. */
  readonly known: Selected[] = [];
  readonly openings: Opening[] = [];
  private readonly entries: (Selected | Spread)[] = [];

  constructor(private readonly scope: Scope) {}

  get open(): boolean {
    return this.openings.length > 0;
  }

  add(item: syntax.SelectItem): void {
    if (item.kind === 'hole') this.addUnknown(item.span);
    else if (item.kind === 'star') this.addSpread(bindStar(item, this.scope));
    else this.addExpression(item);
  }

  /** SELECT AS VALUE, read as a table: the value's fields are its columns. */
  addFields(item: syntax.SelectItem): void {
    if (item.kind !== 'expression') this.add(item);
    else this.addSpread(fieldsOf(bindExpression(item.expression, this.scope), item, this.scope));
  }

  /**
   * Fixes the items. `lift` turns an expression over the FROM clause into one over the Project's
   * input; it is also used for the items that later readers demand.
   */
  complete(lift: (item: Selected) => Expression): { items: ProjectItem[]; listing: Listing } {
    const { builder, dialect } = this.scope.environment;
    const selected = this.open
      ? this.entries.flatMap((entry) => ('column' in entry ? entry : entry.items()))
      : this.known;
    const items = selected.map((item): ProjectItem => {
      const expression = lift(item);
      const { column, written } = item;
      return expression === item.expression ? item : { column, expression, written };
    });
    const columns = items.map((item) => item.column);
    if (!this.open) return { items, listing: new Listing(dialect, columns) };

    const openingsFor = (name: Spelling) =>
      likeliest(this.openings.filter((opening) => opening.reach(name) !== 'none'));
    const reach = (name: Spelling): Reach => {
      const [first, second] = openingsFor(name);
      return second ? 'unclear' : (first?.reach(name) ?? 'none');
    };
    const supply = (name: Spelling): Column | undefined => {
      const openings = openingsFor(name);
      const [first, second] = openings;
      if (!first) return undefined;
      const found = second ? unclear(name, openings, first.span) : first.supply(name);
      if (!found) return undefined;
      const column = builder.column(found.name, first.span);
      const item = { column, expression: found.expression, written: 'star' } as const;
      items.push({ column, expression: lift(item), written: item.written });
      return column;
    };
    return {
      items,
      listing: new Listing(dialect, columns, { reach, supply, ...this.ends(selected) }),
    };
  }

  get passesOn(): Relation[] {
    return this.openings.flatMap((opening) => opening.relation ?? []);
  }

  /** The columns whose positions are certain, counted from either end. */
  private ends(selected: readonly Selected[]) {
    const spreads = this.entries.filter((entry) => 'openings' in entry);
    const after = this.entries.length - 1 - this.entries.findLastIndex((e) => 'openings' in e);
    const columnsOf = (items: readonly Selected[]) => items.map((item) => item.column);
    const head = columnsOf(this.leading);
    const tail = columnsOf(selected.slice(selected.length - after));
    const whole = spreads.length === 1 ? spreads[0]?.whole?.listing : undefined;
    if (!whole) return { head, tail };
    const passed = selected.slice(head.length, selected.length - after);
    const copies = new Map(
      passed.map(({ column, expression }) => [
        expression.kind === 'column' && expression.column,
        column,
      ]),
    );
    const copied = (columns: readonly Column[]) => columns.flatMap((c) => copies.get(c) ?? []);
    return {
      head: [...head, ...copied(whole.head)],
      tail: [...copied(whole.tail), ...tail],
      layout: whole.layout,
    };
  }

  private addExpression(item: Extract<syntax.SelectItem, { kind: 'expression' }>): void {
    const { scope } = this;
    const { expression: written, alias, span } = item;
    if (written.kind === 'call' && !written.over && this.addColumnsOf(written, item)) return;
    if (written.kind === 'spliced' && !alias) {
      // `a HOLE`: the hole is most likely a run of further items.
      const [first] = written.parts;
      const rest = written.parts.slice(1);
      if (first && first.kind !== 'hole') {
        this.addExpression({ kind: 'expression', expression: first, span: first.span });
      }
      for (const part of first?.kind === 'hole' ? written.parts : rest) {
        if (part.kind !== 'hole') bindExpression(part, scope);
      }
      this.addUnknown(span);
      return;
    }

    const expression = bindExpression(written, scope);
    const name = alias ? spellingOf(alias) : defaultName(written, scope);
    const unnamed = alias ? alias.unknown : name === UNNAMED && isUnknownName(written);
    if (unnamed) {
      this.addUnknown(span);
      if (!alias) return;
    }
    const column = scope.environment.builder.column(name, span);
    const selected: Selected = { column, expression, written: alias ? 'aliased' : 'bare' };
    this.addItem(selected);
    if (alias && !unnamed) {
      scope.aliases.add(name, selected);
      scope.itemReads.push({ span: alias.span, column });
    }
  }

  /** A call that stands for several columns: `posexplode(a) as (i, x)`, `columns('.*_id')`. */
  private addColumnsOf(
    call: syntax.Call,
    item: { alias?: syntax.Name; aliases?: readonly syntax.Name[] },
  ) {
    const { scope } = this;
    const { builder, dialect } = scope.environment;
    const [argument] = call.arguments;
    if (call.name === 'columns' && argument) {
      const pattern = { operator: 'columns', pattern: argument };
      this.add(argument.kind === 'star' ? argument : { ...star(call.span), pattern });
      return true;
    }
    if (item.alias || !returnsRows(call.name, dialect)) return false;
    if (!item.aliases && !tableFunction(call.name).columns) return false;
    const operands = call.arguments.map((each) => bindExpression(each, scope));
    const listing = expandInSelect(call, operands, item.aliases ?? [], scope);
    for (const source of listing.columns) {
      const column = builder.column(source, source.span);
      const written = item.aliases ? 'aliased' : 'bare';
      const selected: Selected = { column, expression: reference(source, call.span), written };
      this.addItem(selected);
      scope.aliases.add(column, selected);
    }
    if (!listing.open) return true;
    const supply = (name: Spelling) => {
      const column = listing.demand(name);
      return column && { name, expression: reference(column, call.span) };
    };
    const opening: Opening = { span: call.span, unlikely: true, reach: () => 'certain', supply };
    this.addSpread({ items: () => [], openings: [opening] });
    return true;
  }

  private addUnknown(span: Span): void {
    const supply = (name: Spelling) => ({ name, expression: hole(span) });
    this.addSpread({ items: () => [], openings: [{ span, reach: () => 'unclear', supply }] });
  }

  private addSpread(spread: Spread): void {
    if (spread.openings.length === 0) {
      for (const item of spread.items()) this.addItem(item);
      return;
    }
    this.entries.push(spread);
    for (const opening of spread.openings) this.openings.push(opening);
  }

  private addItem(item: Selected): void {
    if (!this.open) this.leading.push(item);
    this.known.push(item);
    this.entries.push(item);
    this.scope.outputs.add(item.column, item);
  }
}

/** `SELECT *` of a scope's tables. */
export function projectAll(input: Relation, scope: Scope, span: Span, alias?: string): Bound {
  const list = new SelectList(scope);
  list.add(star(span));
  const { items, listing } = list.complete((item) => item.expression);
  const { open, passesOn } = list;
  const fields = { span, input, items, open, passesOn, alias };
  return { relation: scope.environment.builder.add({ kind: 'project', ...fields }), listing };
}

/** A column that more than one star or hole may give. */
function unclear(name: Spelling, openings: readonly Opening[], span: Span) {
  const candidates = openings.flatMap((opening) => opening.relation ?? []);
  const expression: Expression =
    candidates.length > 0 ? { kind: 'unresolved', name: name.name, candidates, span } : hole(span);
  return { name, expression };
}

function defaultName(expression: syntax.Expression, scope: Scope): Spelling {
  const named = scope.environment.dialect.namedItems;
  switch (expression.kind) {
    case 'name': {
      const last = expression.path.at(-1);
      return last ? spellingOf(last) : UNNAMED;
    }
    case 'bracket':
      return defaultName(expression.operand, scope);
    case 'field':
      return named.includes('field') ? spellingOf(expression.name) : UNNAMED;
    case 'cast':
      return named.includes('cast') ? defaultName(expression.operand, scope) : UNNAMED;
    case 'call':
      return named.includes('call') ? { name: expression.name } : UNNAMED;
    default:
      return UNNAMED;
  }
}

function isUnknownName(expression: syntax.Expression): boolean {
  return expression.kind === 'name' || (expression.kind === 'hole' && !expression.constant);
}
