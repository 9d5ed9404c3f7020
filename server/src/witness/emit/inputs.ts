import type { ColumnFacts } from '../../facts/facts';
import type { Column } from '../../plan/expression';
import type { Expression, Relation } from '../../plan/plan';
import { cellLiteral } from './literals';
import type { InputColumn, InputRow, InputTable, SqlType, Subject } from './program';
import { labelOf } from './steps';
import { sqlTypeOf } from './types';
import { Ballot, WEIGHT } from './votes';

/** Collects the input tables, as their columns turn out to be read. */
export class Inputs {
  private readonly drafts = new Map<string | Relation, DraftTable>();

  /** All the scans of one parent share a table. */
  open(relation: Relation, subject: Subject): DraftTable {
    const scan = relation.kind === 'scan' ? relation : undefined;
    const key = scan ? (scan.node ?? scan.name.toLowerCase()) : relation;
    let draft = this.drafts.get(key);
    if (!draft) {
      draft = new DraftTable(`input_${this.drafts.size}`, labelOf(relation, subject), scan?.node);
      this.drafts.set(key, draft);
    }
    if (!draft.relations.includes(relation)) draft.relations.push(relation);
    return draft;
  }

  finish(): Source[] {
    return [...this.drafts.values()].map((draft) => draft.finish());
  }
}

/** An input table, and for each operator that reads it, the place of each of its columns there. */
export interface Source {
  readonly input: InputTable;
  readonly reads: readonly {
    readonly relation: Relation;
    readonly column: Column;
    readonly place: number;
  }[];
}

interface DraftColumn {
  readonly name: string;
  readonly ballot: Ballot;
  readonly reads: { relation: Relation; column: Column; standsFor: Expression | undefined }[];
  declared: SqlType | undefined;
  /** Its place in the parent. */
  readonly rank: number;
}

class DraftTable {
  readonly relations: Relation[] = [];
  private readonly columns = new Map<string | Column, DraftColumn>();

  constructor(
    private readonly table: string,
    private readonly label: string,
    private readonly node: string | undefined,
  ) {}

  read(relation: Relation, column: Column, { facts, dialect, text }: Subject): Ballot {
    const name = column.name || text.slice(column.span.start, column.span.end);
    const folded = dialect.folding === 'upper' ? name.toUpperCase() : name.toLowerCase();
    const spelling = column.quoted && dialect.folding !== 'none' ? name : folded;
    const draft =
      relation.kind === 'scan'
        ? this.columnOf(spelling, name, relation.columns.indexOf(column))
        : this.columnOf(column, name, column.id);
    draft.reads.push({ relation, column, standsFor: undefined });
    draft.declared ??= declaredType(facts.at(relation).columns.get(column));
    return draft.declared ? draft.ballot.vote(draft.declared, WEIGHT.declaration) : draft.ballot;
  }

  /** Expressions with one `key` are the same function of the same columns. */
  standIn(relation: Relation, column: Column, standsFor: Expression, key: string): Ballot {
    const draft = this.columnOf(`\0${key}`, column.name, Number.MAX_SAFE_INTEGER);
    draft.reads.push({ relation, column, standsFor });
    return draft.ballot;
  }

  finish(): Source {
    const drafts = [...this.columns.values()].sort((one, other) => one.rank - other.rank);
    const taken = new Set<string>();
    const columns = drafts.map(({ name: wanted, ballot, declared, reads }): InputColumn => {
      let name = wanted;
      for (let count = 2; taken.has(name); count++) name = `${wanted} (${count})`;
      taken.add(name);
      return {
        name,
        type: declared ?? ballot.result(),
        columns: reads.filter(({ standsFor }) => !standsFor).map(({ column }) => column),
        standsFor: reads.flatMap(({ standsFor }) => standsFor ?? []),
      };
    });
    const { table, label, node, relations } = this;
    return {
      input: { table, label, node, relations, columns },
      reads: drafts.flatMap(({ reads }, place) =>
        reads.map(({ relation, column }) => ({ relation, column, place })),
      ),
    };
  }

  private columnOf(key: string | Column, name: string, rank: number): DraftColumn {
    const draft = this.columns.get(key) ?? {
      name,
      ballot: new Ballot(),
      reads: [],
      declared: undefined,
      rank,
    };
    this.columns.set(key, draft);
    return draft;
  }
}

/** `r` is the row's index; the columns are `v0`, `v1` and so on. */
export function creationOf({ table, columns }: InputTable, rows: readonly InputRow[]): string {
  const definitions = ['r BIGINT', ...columns.map(({ type }, place) => `v${place} ${type}`)];
  const tuples = rows.map(
    (row, index) =>
      `(${[index, ...columns.map(({ type }, place) => cellLiteral(row[place] ?? null, type))].join(', ')})`,
  );
  const creation = `CREATE OR REPLACE TABLE ${table} (${definitions.join(', ')});`;
  return rows.length === 0
    ? creation
    : `${creation} INSERT INTO ${table} VALUES ${tuples.join(', ')};`;
}

function declaredType(facts: ColumnFacts | undefined): SqlType | undefined {
  if (facts?.type) return sqlTypeOf(facts.type);
  const set = facts?.set;
  if (!set || set.members.length === 0) return undefined;
  if (set.type === 'number')
    return set.members.every((each) => /^-?\d{1,18}$/.test(each)) ? 'BIGINT' : 'DOUBLE';
  return set.type === 'boolean' ? 'BOOLEAN' : undefined;
}
