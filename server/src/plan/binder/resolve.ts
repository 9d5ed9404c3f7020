import type * as syntax from '../../sql/syntax';
import type { Span } from '../../text/span';
import type { Expression, Relation } from '../plan';
import { call, hole, reference, text } from './builder';
import { isPseudoColumn, NILADIC_FUNCTIONS, WORDS_OF_LAST_RESORT } from './functions';
import { keyOf, type Spelling, spellingOf } from './names';
import { type Meaning, meaningAmong, type Source } from './namespace';
import { qualifiersIn } from './qualifiers';
import type { BindExpression, Scope, Selected } from './scope';
import { type ColumnReference, mapOperands, READS } from './structure';

/** What a dotted name means: a column, an alias or a word, and then any fields of it. */
export function resolveName(
  path: readonly syntax.Name[],
  span: Span,
  scope: Scope,
  bind: BindExpression,
): Expression {
  const [first] = path;
  if (!first || path.some((part) => part.unknown)) return hole(span);
  const isParameter =
    scope.lambdaParameters.length > 0 && scope.lambdaParameters.includes(first.text.toLowerCase());
  if (path.length === 1 && !isParameter) return resolveBare(first, span, scope, bind);
  const spanTo = (index: number): Span =>
    index >= path.length - 1 ? span : { start: span.start, end: path[index]?.span.end ?? span.end };
  const withFields = (operand: Expression, from: number): Expression => {
    let result = operand;
    for (const [index, field] of path.slice(from).entries()) {
      result = call('field', [result, text(field.text, field.span)], spanTo(from + index));
    }
    return result;
  };

  if (isParameter) {
    const word = first.text.toLowerCase();
    return withFields({ kind: 'word', word, varies: false, span: spanTo(0) }, 1);
  }

  const qualified = findQualifier(path.slice(0, -1), scope);
  const member = qualified && path[qualified.length];
  if (qualified && member) {
    const { owner, length } = qualified;
    const name = spellingOf(member);
    const qualifier = path[length - 1] ?? first;
    const source = owner.tables.named(spellingOf(qualifier), name) ?? qualified.source;
    const listed = source.listing.find(name);
    if (!listed && source.value) {
      const meaning = { column: source.value, relation: source.relation };
      return withFields(express(meaning, qualifier, spanTo(length - 1), scope, owner), length);
    }
    // `status.code` in `from status` is a field, if the table lists a `status` and no `code`.
    const isField = !listed && scope.environment.dialect.dottedFields && isListed(first, scope);
    if (!isField || source.listing.open) {
      scope.environment.builder.mentionRelation(qualifier, source.relation);
      const value = resolveMember(source, qualifier, member, spanTo(length), scope, owner);
      return withFields(value, length + 1);
    }
  }
  return (
    resolveWithoutTable(path, span, scope) ??
    withFields(resolveBare(first, spanTo(0), scope, bind), 1)
  );
}

/** The table that the first `length` parts name: `t`, `schema.t` or `database.schema.t`. */
export function findQualifier(
  path: readonly syntax.Name[],
  scope: Scope,
): { source: Source; owner: Scope; length: number } | undefined {
  for (const [index, part] of path.slice(0, MAX_QUALIFIER_PARTS).entries()) {
    if (index === 1 && path[0] && isListed(path[0], scope)) return undefined;
    const alias = spellingOf(part);
    for (let owner: Scope | undefined = scope; owner; owner = owner.environment.outer?.scope) {
      const source = owner.tables.named(alias);
      if (source && (index === 0 || source.relation.kind === 'scan')) {
        return { source, owner, length: index + 1 };
      }
    }
  }
  return undefined;
}

/** Database, schema and table. */
const MAX_QUALIFIER_PARTS = 3;

/** The column of that name among a SELECT's own tables, listing it in an open one if need be. */
export function meaningOf(name: Spelling, scope: Scope): Meaning {
  return knownMeaning(name, scope) ?? meaningAmong(scope.tables.suppliers(name), name);
}

export function expressionOf(meaning: Meaning, name: Spelling, span: Span): Expression {
  return meaning.column
    ? reference(meaning.column, span)
    : { kind: 'unresolved', name: name.name, candidates: meaning.candidates, span };
}

/** Whether a name is known to be a column or an alias, here or in an outer query. */
export function isListed(name: syntax.Name, scope: Scope): boolean {
  const spelling = spellingOf(name);
  for (let owner: Scope | undefined = scope; owner; owner = owner.environment.outer?.scope) {
    if (owner.tables.listed(spelling) ?? owner.aliases.first(spelling)) return true;
  }
  return false;
}

/** All the columns of some tables as one value. Those not listed are the unresolved name `*`. */
export function rowOf(sources: readonly Source[], span: Span, scope: Scope, owner = scope) {
  const values = sources.flatMap(({ listing }) =>
    listing.columns.map((column): Expression => {
      const read: ColumnReference = { kind: 'column', column, span };
      if (owner !== scope) correlate(read, scope, owner);
      return read;
    }),
  );
  const candidates = sources.filter(({ listing }) => listing.open).map((each) => each.relation);
  if (candidates.length > 0) values.push({ kind: 'unresolved', name: '*', candidates, span });
  return call('row', values, span);
}

function resolveMember(
  source: Source,
  qualifier: syntax.Name,
  member: syntax.Name,
  span: Span,
  scope: Scope,
  owner: Scope,
): Expression {
  const name = spellingOf(member);
  const { listing, relation } = source;
  const word = keyOf(name);
  if (isPseudoColumn(word) && !listing.find(name)) {
    return { kind: 'word', word: `${qualifier.text.toLowerCase()}.${word}`, varies: true, span };
  }
  const column = listing.demand(name);
  if (column) return express({ column, relation }, member, span, scope, owner);
  if (WORDS_OF_LAST_RESORT.has(word)) return { kind: 'word', word, varies: true, span };
  const missing = { name: member.text, qualifier: qualifier.text, searched: [relation] };
  return { kind: 'unresolved', candidates: [], span, ...missing };
}

/** `a.b` where `a` is no table; undefined if `a` can be taken for a column. */
function resolveWithoutTable(
  path: readonly syntax.Name[],
  span: Span,
  scope: Scope,
): Expression | undefined {
  const [first, second] = path;
  if (!first || !second || isListed(first, scope)) return undefined;
  const word = path.map((part) => part.text.toLowerCase());
  if (word.at(-1) === 'nextval' || isPseudoColumn(first.text.toLowerCase())) {
    return { kind: 'word', word: word.join('.'), varies: true, span };
  }
  const candidates: Relation[] = [];
  let mayBeField = false;
  for (let owner: Scope | undefined = scope; owner; owner = owner.environment.outer?.scope) {
    for (const source of owner.tables.open) if (source.anyAlias) candidates.push(source.relation);
    mayBeField ||= scope.environment.dialect.dottedFields && owner.tables.open.length > 0;
  }
  if (candidates.length === 0 && mayBeField) return undefined;
  return { kind: 'unresolved', name: second.text, qualifier: first.text, candidates, span };
}

function resolveBare(
  written: syntax.Name,
  span: Span,
  scope: Scope,
  bind: BindExpression,
): Expression {
  const name = spellingOf(written);
  const word = keyOf(name);
  const known = knownMeaning(name, scope);
  const item = itemNamed(name, known, scope);
  if (item) {
    scope.itemReads.push({ span: written.span, column: item.column });
    return { kind: 'alias', name: written.text, operand: item.expression, span };
  }
  if (!written.quoted && !known && NILADIC_FUNCTIONS.has(word)) return call(word, [], span);
  if (known?.column) return express(known, written, span, scope, scope);

  const table = scope.tables.named(name);
  if (table?.value) {
    return express({ column: table.value, relation: table.relation }, written, span, scope, scope);
  }
  if (known) return express(known, written, span, scope, scope);
  if (isPseudoColumn(word)) return { kind: 'word', word, varies: true, span };
  const found = searchOpenAndOuter(name, scope);
  if (found) return express(found.meaning, written, span, scope, found.owner);

  const row = findQualifier([written], scope);
  if (row && scope.environment.dialect.tableAsValue) {
    scope.environment.builder.mentionRelation(written, row.source.relation);
    return rowOf([row.source], span, scope, row.owner);
  }
  const borrowed = borrowAlias(written, span, scope, bind);
  if (borrowed) return borrowed;
  if (!written.quoted && WORDS_OF_LAST_RESORT.has(word)) {
    return { kind: 'word', word, varies: true, span };
  }
  const searched = scope.tables.sources.map((source) => source.relation);
  return { kind: 'unresolved', name: written.text, candidates: [], searched, span };
}

/** A column that a table lists, or that the SELECT names elsewhere with the table's alias. */
function knownMeaning(name: Spelling, scope: Scope): Meaning | undefined {
  const { tables, select } = scope;
  const listed = tables.listed(name);
  if (listed || tables.open.length === 0 || !select) return listed;
  scope.qualifiers ??= qualifiersIn(select);
  const qualifiers = scope.qualifiers.get(keyOf(name));
  if (!qualifiers) return undefined;
  for (const qualifier of qualifiers) {
    const source = tables.named(spellingOf(qualifier));
    if (source && !source.value && !isPseudoColumn(keyOf(name))) source.listing.demand(name);
  }
  return tables.listed(name);
}

/** The select item that a name means, where that wins over what the tables have or may have. */
function itemNamed(name: Spelling, known: Meaning | undefined, scope: Scope): Selected | undefined {
  const { clause, inside, structure } = scope;
  const { aliasHidesColumn, lateralAliases } = scope.environment.dialect;
  const afterSelect = clause !== 'select' && clause !== 'where' && clause !== 'from';
  const item =
    scope.aliases.last(name) ??
    (afterSelect && known && !known.column ? scope.outputs.first(name) : undefined);
  if (!item || !isAvailable(item, scope)) return undefined;

  if (known?.column) {
    if (!afterSelect || inside === 'aggregate') return undefined;
    const ungrouped = clause !== 'group' && scope.isGrouped?.(known.column) === false;
    return aliasHidesColumn || ungrouped ? item : undefined;
  }
  const nestsWindows = inside === 'window' && structure.reads(item.expression, READS.window);
  const allowed = afterSelect || lateralAliases === 'everywhere' || lateralAliases === clause;
  // An alias that the engine would refuse is still a better reading than a missing column.
  return (allowed && !nestsWindows) || scope.tables.suppliers(name).length === 0 ? item : undefined;
}

/** Whether an item's value exists by the time the current clause is evaluated. */
function isAvailable(item: Selected, { clause, inside, structure }: Scope): boolean {
  let later = 0;
  if (clause === 'where') later = READS.measure | READS.window | READS.expansion;
  else if (clause === 'group' || inside === 'aggregate') later = READS.measure | READS.window;
  else if (clause === 'having') later = READS.window;
  // Asked even when nothing is later, so that a long chain of aliases is summed up link by link.
  return !structure.reads(item.expression, later);
}

function searchOpenAndOuter(
  name: Spelling,
  scope: Scope,
): { meaning: Meaning; owner: Scope } | undefined {
  let open = scope.tables.suppliers(name);
  let owner = scope;
  for (let outer = scope.environment.outer; outer; outer = outer.scope.environment.outer) {
    if (outer.lastResort && open.length > 0) continue;
    const weak = open.every((source) => source.unlikely);
    const value = outer.scope.tables.named(name);
    const known = value?.value
      ? { column: value.value, relation: value.relation }
      : knownMeaning(name, outer.scope);
    if (known && weak) return { meaning: known, owner: outer.scope };
    if (known && (scope.clause === 'where' || scope.clause === 'from')) {
      if (open.every(({ relation }) => relation.kind === 'expand')) {
        return { meaning: known, owner: outer.scope };
      }
      // Conditions are where subqueries correlate, so either table may be meant.
      const outside = known.column ? [known.relation] : known.candidates;
      return { meaning: { candidates: [...open.map((each) => each.relation), ...outside] }, owner };
    }
    if (!weak) break;
    if (open.length === 0) owner = outer.scope;
    open = [...open, ...outer.scope.tables.suppliers(name)];
  }
  return open.length > 0 ? { meaning: meaningAmong(open, name), owner } : undefined;
}

/** An alias read where the select list is not bound yet (in ON), or from a subquery. */
function borrowAlias(
  written: syntax.Name,
  span: Span,
  scope: Scope,
  bind: BindExpression,
): Expression | undefined {
  const name = spellingOf(written);
  for (let outer = scope.environment.outer; outer; outer = outer.scope.environment.outer) {
    const item = outer.scope.aliases.last(name);
    if (!item || !isAvailable(item, outer.scope)) continue;
    outer.scope.itemReads.push({ span: written.span, column: item.column });
    const operand = correlated(item.expression, scope, outer.scope);
    return { kind: 'alias', name: written.text, operand, span };
  }
  if (scope.clause !== 'from') return undefined;
  for (const item of scope.select?.items ?? []) {
    if (item.kind !== 'expression' || item.alias?.text.toLowerCase() !== keyOf(name)) continue;
    let operand = scope.borrowed.get(item);
    if (!scope.borrowed.has(item)) {
      scope.borrowed.set(item, undefined);
      operand = bind(item.expression, scope);
      scope.borrowed.set(item, operand);
    }
    if (operand) return { kind: 'alias', name: written.text, operand, span };
  }
  return undefined;
}

function express(
  meaning: Meaning,
  written: syntax.Name,
  span: Span,
  scope: Scope,
  owner: Scope,
): Expression {
  if (!meaning.column) return expressionOf(meaning, spellingOf(written), span);
  const { column, relation } = meaning;
  if (owner === scope) return scope.read(column, relation, span, written.span);
  const read: ColumnReference = { kind: 'column', column, span };
  correlate(read, scope, owner);
  scope.environment.builder.mentionColumn(written.span, column, relation);
  return read;
}

/** A copy of an outer query's expression, to be read inside a subquery. */
function correlated(expression: Expression, scope: Scope, owner: Scope): Expression {
  const copies = new Map<Expression, Expression>();
  const copy = (part: Expression): Expression => {
    let made = copies.get(part);
    if (made) return made;
    if (part.kind === 'column') {
      const read: ColumnReference = { ...part };
      correlate(read, scope, owner);
      made = read;
    } else made = mapOperands(part, copy);
    copies.set(part, made);
    return made;
  };
  return copy(expression);
}

function correlate(read: ColumnReference, scope: Scope, owner: Scope): void {
  scope.structure.origins.set(read.column, 0);
  owner.correlations.push(read);
}
