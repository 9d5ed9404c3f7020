import type * as syntax from '../../sql/syntax';
import type { Span } from '../../text/span';
import type { Column } from '../expression';
import type { Expand, Expression } from '../plan';
import { Listing, supplierOfAnything } from './listing';
import { type Spelling, spellingOf } from './names';
import type { Source } from './namespace';
import type { Environment, Expansion, Scope } from './scope';
import { READS } from './structure';
import { SCALAR_ARRAY_FUNCTIONS, SERIES_FUNCTIONS, tableFunction } from './table-functions';

/** A call that returns rows, with its arguments bound. */
export interface Expanding extends Pick<syntax.TableFunction, 'alias' | 'columns' | 'position'> {
  readonly name: string;
  readonly span: Span;
  readonly operands: readonly Expression[];
  readonly call?: syntax.Call;
  /** In a select list, where a struct stays one column. */
  readonly selected?: boolean;
}

type Role = Expand['items'][number]['role'];

export function expand(
  node: Expanding,
  { builder, dialect }: Environment,
): Source & { readonly relation: Expansion } {
  const { name, span, operands, alias, position } = node;
  const known = tableFunction(name);
  const given = [...(node.columns ?? [])];
  const ordinalName = position?.form === 'ordinality' && given.length > 1 ? given.pop() : undefined;
  const isSeries = known.series ?? (operands.length === 1 && operands.every(isSeriesArray));
  const positions = isRecursive(node) ? ['path'] : (known.positions ?? []);

  const items: Expand['items'][number][] = [];
  const add = (spelling: Spelling, at: Span, role: Role): Column => {
    const column = builder.column(spelling, at);
    items.push({ column, role });
    return column;
  };
  const element = alias && dialect.elementName === 'alias' ? spellingOf(alias) : { name };
  const defaults = known.columns?.map((column) => ({ name: column })) ?? [element];
  const count = Math.max(defaults.length, given.length);
  for (let index = 0; index < count; index++) {
    const written = given[index];
    const standard = defaults[index] ?? { name };
    const counts = (isSeries && count === 1) || positions.includes(standard.name);
    const at = written?.span ?? (standard === element ? alias?.span : undefined) ?? span;
    add(written ? spellingOf(written) : standard, at, counts ? 'position' : 'element');
  }
  const hasValue = count === 1 && alias && (given.length === 0 || !known.columns);
  const value = hasValue && known.columns?.[0] !== 'col' ? items[0]?.column : undefined;
  if (position) {
    const written = position.alias ?? ordinalName;
    const spelling = written ? spellingOf(written) : { name: position.form };
    add(spelling, written?.span ?? position.span, 'position');
  }

  const spreads =
    name === 'unnest' &&
    !node.selected &&
    (operands.length > 1 || (dialect.unnestSpreadsStructs && !operands.every(isScalarArray)));
  const open = given.length === 0 && (known.more !== undefined || spreads);
  const aliasName = alias?.text ?? '';
  const relation = builder.add({
    kind: 'expand',
    span,
    name,
    alias: aliasName,
    arguments: operands,
    items,
    open,
  });
  const columns = items.map((item) => item.column);
  const defined = new Set([...(node.columns ?? []), position?.alias].map((each) => each?.span));
  for (const column of columns) {
    if (defined.has(column.span)) builder.mentionColumn(column.span, column, relation);
  }
  // An unnamed array of structs has no column for the whole struct.
  const visible = spreads && !alias && given.length === 0 ? columns.slice(1) : columns;
  const supplier = open ? supplierOfAnything((each) => add(each, span, 'element')) : undefined;
  return {
    relation,
    listing: new Listing(dialect, visible, supplier),
    alias: alias ? spellingOf(alias) : { name },
    value: given.length === 0 ? value : undefined,
    unlikely: known.more === 'unlikely' || (spreads && alias !== undefined),
  };
}

/** Lifts a call out of a select list. It is joined in once the SELECT is complete. */
export function expandInSelect(
  call: syntax.Call,
  operands: readonly Expression[],
  columns: readonly syntax.Name[],
  scope: Scope,
): Listing {
  const { name, span } = call;
  const node = { name, span, operands, columns, call, selected: true };
  const { relation, listing } = expand(node, scope.environment);
  scope.expansions.push({ expand: relation, outer: keepsEmptyRows(call) });
  for (const column of listing.columns) scope.structure.origins.set(column, READS.expansion);
  return listing;
}

/** Whether an empty input still gives one row, as a left join does. */
export function keepsEmptyRows(call: syntax.Call): boolean {
  return tableFunction(call.name).outer ?? isSet(call, 'outer', 2);
}

function isRecursive({ call }: Expanding): boolean {
  return call?.name === 'flatten' && isSet(call, 'recursive', 3);
}

/** Whether a flag of FLATTEN is true, by name or at its position. */
function isSet(call: syntax.Call, flag: string, position: number): boolean {
  const named = call.names?.findIndex((name) => name?.text.toLowerCase() === flag) ?? -1;
  const unnamed = call.name === 'flatten' && !call.names?.[position];
  const argument = call.arguments[named < 0 && unnamed ? position : named];
  return argument?.kind === 'literal' && argument.value.toLowerCase() === 'true';
}

function isSeriesArray(operand: Expression): boolean {
  return operand.kind === 'call' && SERIES_FUNCTIONS.has(operand.name);
}

function isScalarArray(operand: Expression): boolean {
  if (operand.kind !== 'call') return false;
  if (operand.name !== 'array') {
    return SCALAR_ARRAY_FUNCTIONS.has(operand.name) || SERIES_FUNCTIONS.has(operand.name);
  }
  return operand.arguments.some(({ kind }) => kind === 'literal');
}
