import type * as syntax from '../../sql/syntax';
import type { Span } from '../../text/span';
import type { Column } from '../expression';
import type { Expression, Relation } from '../plan';
import { call, reference, text } from './builder';
import { bindExpression } from './expressions';
import type { Reach } from './listing';
import { keyOf, NameMap, type Spelling, spellingOf } from './names';
import { type Meaning, meaningAmong, type Shared, type Source } from './namespace';
import { expressionOf, findQualifier, meaningOf, resolveName } from './resolve';
import type { Scope, Selected } from './scope';

/** A part of a select list that may stand for several columns. */
export interface Spread {
  /** The columns known so far. An open one is asked last, when its tables list the most. */
  items(): Selected[];
  /** Where its other columns may come from. */
  readonly openings: readonly Opening[];
  /** See `Supplier.layout`. Only for a star that passes on one open table unchanged. */
  readonly whole?: Source;
}

export interface Opening {
  readonly span: Span;
  /** The open input that it passes on, if it is a star over one. */
  readonly relation?: Relation;
  readonly unlikely?: boolean;
  reach(name: Spelling): Reach;
  supply(name: Spelling): { readonly name: Spelling; readonly expression: Expression } | undefined;
}

export function bindStar(star: syntax.Star, scope: Scope): Spread {
  const { span, qualifier } = star;
  const { builder } = scope.environment;
  const alias = qualifier.at(-1);
  const table = alias && findQualifier(qualifier, scope);
  const source = table?.length === qualifier.length ? table.source : undefined;
  if (star.operand) return fieldsOf(bindExpression(star.operand, scope), star, scope);
  if (alias && !source) {
    return fieldsOf(resolveName(qualifier, span, scope, bindExpression), star, scope);
  }
  if (alias && source) builder.mentionRelation(alias, source.relation);
  if (source?.value && source.listing.open)
    return fieldsOf(reference(source.value, span), star, scope);

  const matches = matcherOf(star.pattern);
  // If it is not known which columns are left out, none is listed until it is used.
  const certain = matches !== undefined && !star.except.some((name) => name.unknown);
  const { changes, extra } = bindModifiers(star, source, certain, scope);
  const entries = source ? [source] : scope.tables.order;
  const sources = entries.filter((entry) => 'listing' in entry);
  const placed = new Set<Selected>();
  const select = (name: Spelling, expression: Expression): Selected[] => {
    const change = changes.last(name);
    if (!certain || change === 'dropped' || (!change && !matches(name))) return [];
    if (!change) return [{ column: builder.column(name, span), expression, written: 'star' }];
    if (!placed.has(change)) {
      placed.add(change);
      return [change];
    }
    // Several tables have the name.
    return [{ ...change, column: builder.column(change.column, change.column.span) }];
  };
  const ofShared = ({ name, meaning }: Shared) =>
    select(meaning.column ?? name, expressionOf(meaning, name, span));
  const ofColumn = (column: Column): Selected[] => {
    if (source || !scope.tables.taken.has(column)) return select(column, reference(column, span));
    const shared = scope.tables.taken.get(column);
    return shared ? ofShared(shared) : [];
  };

  const open = certain ? sources.filter(({ listing }) => listing.open) : sources;
  const unchanged = star.except.length + star.replace.length + star.rename.length === 0;
  return {
    items() {
      const items: Selected[] = [];
      for (const entry of entries) {
        if (!('listing' in entry)) items.push(...ofShared(entry));
        else for (const column of entry.listing.columns) items.push(...ofColumn(column));
      }
      return items.concat(extra);
    },
    openings: open.map(({ relation, listing, unlikely }) => ({
      span,
      relation,
      unlikely,
      reach: (name) =>
        changes.first(name) || matches?.(name) === false ? 'none' : listing.reach(name),
      supply(name) {
        const column = listing.demand(name);
        return column && { name: column, expression: reference(column, span) };
      },
    })),
    whole: unchanged && !star.pattern && entries.length === 1 ? open[0] : undefined,
  };
}

/** What EXCLUDE, REPLACE and RENAME make of each name; `extra` items take no listed column's place. */
function bindModifiers(
  star: syntax.Star,
  source: Source | undefined,
  listsAll: boolean,
  scope: Scope,
) {
  const { builder, dialect } = scope.environment;
  const changes = new NameMap<Selected | 'dropped'>(dialect);
  const extra: Selected[] = [];
  const locate = (written: syntax.Name): Meaning => {
    const name = spellingOf(written);
    if (written.unknown) return { candidates: [] };
    const meaning = source ? meaningAmong([source], name) : meaningOf(name, scope);
    if (meaning.column) builder.mentionColumn(written.span, meaning.column, meaning.relation);
    return meaning;
  };
  const isListed = (name: Spelling) =>
    source ? source.listing.find(name) : scope.tables.listed(name);
  const change = (name: Spelling, item: Selected) => {
    const inPlace = listsAll && isListed(name) !== undefined;
    changes.add(name, inPlace ? item : 'dropped');
    if (!inPlace) extra.push(item);
  };

  for (const name of star.except) {
    locate(name);
    changes.add(spellingOf(name), 'dropped');
  }
  const renames = new NameMap<syntax.Name>(dialect);
  for (const { from, to } of star.rename) renames.add(spellingOf(from), to);
  for (const { name, expression } of star.replace) {
    const value = bindExpression(expression, scope);
    locate(name);
    change(spellingOf(name), aliased(renames.first(spellingOf(name)) ?? name, value, scope));
  }
  for (const { from, to } of star.rename) {
    const name = spellingOf(from);
    const meaning = locate(from);
    // DuckDB lets a RENAME match nothing.
    const absent = !meaning.column && (source ? !source.listing.open : !meaning.candidates.length);
    if (absent || changes.first(name)) continue;
    const item = aliased(to, expressionOf(meaning, name, from.span), scope);
    scope.aliases.add(item.column, item);
    change(name, item);
  }
  return { changes, extra };
}

/** `value.*`: the fields of a struct, which are known only if it is built on the spot. */
export function fieldsOf(
  value: Expression,
  {
    span,
    except = [],
    replace = [],
  }: { span: Span } & Partial<Pick<syntax.Star, 'except' | 'replace'>>,
  scope: Scope,
): Spread {
  const excluded = new Set(except.map((name) => name.text.toLowerCase()));
  const replaced = replace.map(({ name, expression }) =>
    aliased(name, bindExpression(expression, scope), scope),
  );
  const opening: Opening = {
    span,
    reach: (name) => (excluded.has(keyOf(name)) ? 'none' : 'certain'),
    supply: (name) => ({ name, expression: call('field', [value, text(name.name, span)], span) }),
  };
  return { items: () => replaced, openings: [opening] };
}

function aliased(name: syntax.Name, expression: Expression, scope: Scope): Selected {
  const span = { start: expression.span.start, end: name.span.end };
  const column = scope.environment.builder.column(spellingOf(name), span);
  scope.itemReads.push({ span: name.span, column });
  return { column, expression, written: 'aliased' };
}

/** Which names a star's pattern keeps; undefined if that cannot be told. */
function matcherOf(filter: syntax.Star['pattern']): ((name: Spelling) => boolean) | undefined {
  if (!filter) return () => true;
  const { operator, pattern } = filter;
  const negated = operator.startsWith('not ');
  const kind = negated ? operator.slice('not '.length) : operator;
  if (pattern.kind !== 'literal' || (kind !== 'like' && kind !== 'ilike')) return undefined;
  const fold = (value: string) => (kind === 'ilike' ? value.toLowerCase() : value);
  return ({ name }) => isLike(fold(name), fold(pattern.value)) !== negated;
}

function isLike(name: string, pattern: string): boolean {
  let at = 0;
  let retry: { at: number; next: number } | undefined;
  for (let next = 0; at < name.length || next < pattern.length;) {
    const wanted = pattern[next];
    if (wanted === '%') {
      retry = { at, next: ++next };
    } else if (at < name.length && (wanted === '_' || wanted === name[at])) {
      at++;
      next++;
    } else if (retry && retry.at < name.length) {
      at = ++retry.at;
      ({ next } = retry);
    } else return false;
  }
  return true;
}
