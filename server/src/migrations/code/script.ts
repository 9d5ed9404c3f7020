import { HOLE } from '../../text/span';
import { MigrationBuilder, tableNamed, type Change, type TableName } from '../operation';
import { readSqlMigration } from '../sql/migration';
import { argumentsIn, callsIn, endOfBlock, type Call } from './calls';
import { is, sqlOf, type Code, type Language, type Piece } from './pieces';

/** A migration written in application code, and what has been read of it. Nothing is run. */
export class Script {
  readonly found = new MigrationBuilder();
  private readonly functions = new Map<string, Code>();
  /** Undefined for a name that is assigned more than once. */
  private readonly constants = new Map<string, Code | undefined>();
  private readonly entered = new Set<string>();

  constructor(
    readonly text: string,
    readonly language: Language,
    readonly code: Code,
  ) {
    this.index(code);
  }

  /** Visits the calls of the functions that migrate forward. See `walk`. */
  forward(names: readonly string[], visit: (call: Call) => boolean): void {
    const bodies = names.flatMap((name) => [this.functions.get(name) ?? []]);
    for (const body of bodies) this.walk(body, visit);
    if (names.some((name) => this.functions.has(name))) return;
    this.found.skip({ start: 0, end: 0 }, this.text, `it has no function \`${names[0] ?? ''}\``);
  }

  /** Goes into each call that `visit` does not take, and into the file's own functions. */
  walk(code: Code, visit: (call: Call) => boolean): void {
    for (const call of this.calls(code)) {
      if (visit(call)) continue;
      const isOwn = !call.previous && /^(self|this|\$this|)$/.test(call.receiver ?? '');
      const body = isOwn && !this.entered.has(call.name) && this.functions.get(call.name);
      if (body) {
        this.entered.add(call.name);
        this.walk(body, visit);
      }
      this.walk(call.inside, visit);
    }
  }

  functionNames(): string[] {
    return [...this.functions.keys()];
  }

  calls(code: Code | undefined): Call[] {
    return callsIn(this.resolved(code), this.language);
  }

  /** An argument, by position or by name. */
  argument(call: Call, index: number, name = ''): Code | undefined {
    return call.named.get(name) ?? call.positional[index];
  }

  string(code: Code | undefined): string | undefined {
    const [piece, ...rest] = this.resolved(code);
    const isPlain = piece?.kind === 'string' && !piece.interpolated && rest.length === 0;
    return isPlain ? piece.text : undefined;
  }

  number(code: Code | undefined): number | undefined {
    const [piece, ...rest] = this.resolved(code);
    const value = rest.length === 0 ? Number(piece?.text.replaceAll('_', '')) : NaN;
    return Number.isNaN(value) ? undefined : value;
  }

  /** The items of a list or the entries of a map. Anything else is its own only item. */
  items(code: Code | undefined): Pick<Call, 'positional' | 'named'> {
    const value = this.resolved(code);
    const [group] = value;
    const isList = group?.kind === 'group' && value.length === 1;
    return isList
      ? argumentsIn(group.inside, this.language)
      : { positional: value.length > 0 ? [value] : [], named: new Map() };
  }

  /** What is assigned to a name, if that happens once. */
  constant(name: string): Code | undefined {
    return this.constants.get(name);
  }

  table(code: Code | undefined, schema?: string): TableName | undefined {
    const name = this.string(code);
    return name === undefined ? undefined : tableNamed(name, schema);
  }

  /** Records a change; or, if a name in it is computed, that the call was not read. */
  add(call: Call, table: TableName | undefined, change: Change | undefined): true {
    if (table && change) this.found.add(call, table, change);
    else {
      // A loop's names are elsewhere in the file, so an addition may put back any of them.
      const mayAdd = !/drop|remove|delete/i.test(call.name);
      const reason = `a name in \`${call.name}\` is computed`;
      this.found.skip(call, mayAdd ? this.text : '', reason, mayAdd ? table : undefined);
    }
    return true;
  }

  /** The same, for a change to the column that an argument names. */
  column(
    call: Call,
    table: TableName | undefined,
    name: Code | undefined,
    change: (column: string) => Change | undefined,
  ): true {
    const column = this.string(name);
    return this.add(call, table, column === undefined ? undefined : change(column));
  }

  drop(call: Call, table: TableName | undefined, names: readonly Code[], suffix = ''): true {
    for (const name of names.flatMap((each) => this.items(each).positional))
      this.column(call, table, name, (column) => ({
        kind: 'drop_column',
        column: column + suffix,
      }));
    return true;
  }

  rename(call: Call, table: TableName | undefined, from?: Code, target?: Code): true {
    const to = this.string(target);
    return this.column(call, table, from, (column) =>
      to === undefined ? undefined : { kind: 'rename_column', column, to },
    );
  }

  renameTable(call: Call, table: TableName | undefined, target: Code | undefined): true {
    const to = this.table(target);
    return this.add(call, table, to && { kind: 'rename_table', to });
  }

  /** Reads raw SQL: strings that may be joined, wrapped in a call, or listed. */
  sql(call: Call, argument: Code | undefined): true {
    const code = this.resolved(argument);
    const [first] = code;
    const wrapped = code.findLast((piece) => piece.kind === 'group');
    if (first?.kind !== 'string' && wrapped && !code.some(({ kind }) => kind === 'string')) {
      const { positional } = argumentsIn(wrapped.inside, this.language);
      for (const item of is(wrapped, '[') ? positional : positional.slice(0, 1))
        this.sql(call, item);
      return true;
    }
    if (first?.kind !== 'string') {
      this.found.skip(call, this.text, `the SQL of \`${call.name}\` is computed`);
      return true;
    }
    const { sql, offsets } = this.joined(code);
    const { operations, unread } = readSqlMigration(sql);
    const placed = ({ start, end }: { start: number; end: number }) => ({
      start: offsets[start] ?? call.start,
      end: (offsets[end - 1] ?? call.end - 1) + 1,
    });
    this.found.operations.push(...operations.map((it) => ({ ...it, span: placed(it.span) })));
    this.found.unread.push(...unread.map((it) => ({ ...it, span: placed(it.span) })));
    return true;
  }

  /** With the place in the file of each character. */
  private joined(code: Code): { sql: string; offsets: number[] } {
    let sql = '';
    const offsets: number[] = [];
    const joiner = this.language === 'php' ? '.' : '+';
    const isFormatted = code.some((piece) => is(piece, '%') || is(piece, 'format'));
    for (const piece of code) {
      if (piece.kind === 'symbol' && !is(piece, joiner) && sql !== '' && this.language !== 'php')
        break;
      if (is(piece, joiner)) continue;
      const written = piece.kind === 'string' ? sqlOf(piece, this.language) : HOLE;
      const part = isFormatted
        ? written.replace(/%(\(\w+\))?s|\{\w*\}/g, (value) => HOLE.repeat(value.length))
        : written;
      sql += part;
      for (let index = 0; index < part.length; index++) offsets.push(piece.offset + index);
    }
    return { sql, offsets };
  }

  private resolved(code: Code = []): Code {
    const [only] = code;
    return (code.length === 1 && only?.kind === 'word' && this.constants.get(only.text)) || code;
  }

  private index(code: Code): void {
    code.forEach((piece, at) => {
      if (piece.kind === 'group') {
        if (this.language !== 'python') this.index(piece.inside);
        return;
      }
      if (piece.kind !== 'word') return;
      const body = this.bodyAt(code, at);
      if (body && !this.functions.has(piece.text)) this.functions.set(piece.text, body);
      if (body || !is(code[at + 1], '=')) return;
      const value = code.slice(at + 2, endOfStatement(code, at + 3));
      this.constants.set(piece.text, this.constants.has(piece.text) ? undefined : value);
    });
  }

  /** The body of the function that the word at an index names, if it is being defined. */
  private bodyAt(code: Code, at: number): Code | undefined {
    if (this.language === 'python' || this.language === 'ruby') {
      const lead = is(code[at - 2], 'self') ? at - 3 : at - 1;
      return is(code[lead], 'def') ? code.slice(at + 1, endOfBlock(code, lead)) : undefined;
    }
    const isAssigned = is(code[at + 1], '=') || is(code[at + 1], ':');
    if (!isAssigned && !is(code[at + 1], '(')) return undefined;
    const rest = code.slice(at + 2, endOfStatement(code, at + 3));
    if (!isAssigned) {
      const isDefined = is(rest[0], '{') || is(rest[0], ':');
      return isDefined ? rest.find((piece) => is(piece, '{'))?.inside : undefined;
    }
    const arrow = rest.findIndex((piece) => is(piece, '=>'));
    if (arrow >= 0)
      return is(rest[arrow + 1], '{') ? rest[arrow + 1]?.inside : rest.slice(arrow + 1);
    return rest.slice(0, 2).some((piece) => is(piece, 'function'))
      ? rest.find((piece) => is(piece, '{'))?.inside
      : undefined;
  }
}

/** A new line ends a statement, unless an operator on either side of it carries it on. */
function endOfStatement(code: Code, from: number): number {
  const carriesOn = (piece: Piece | undefined) => piece?.kind === 'symbol' && piece.text !== '>';
  for (let end = from; end < code.length; end++) {
    const piece = code[end];
    if (is(piece, ';') || is(piece, ',')) return end;
    const isNewLine = piece?.indent !== undefined && !is(piece, '{');
    if (isNewLine && !carriesOn(piece) && !carriesOn(code[end - 1])) return end;
  }
  return code.length;
}
