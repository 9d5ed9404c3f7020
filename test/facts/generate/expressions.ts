import {
  AGGREGATES,
  CONDITIONS,
  FRAMES,
  LITERALS,
  OF_ANY_TYPE,
  OF_TYPE,
  OFFSETS,
  SQL_TYPES,
  TYPES,
  type Type,
} from './grammar';
import type { Random } from './random';

/** Something that an expression can read. */
export interface Field {
  readonly sql: string;
  readonly type: Type;
  /** A column's own name. */
  readonly name?: string;
  /** Conditions on it that facts hang on, with `$` for the field, which filters then favour. */
  readonly telling?: readonly string[];
}

const MIRRORED: Readonly<Record<string, string>> = { '<': '>', '>': '<', '<=': '>=', '>=': '<=' };
const COMPARISONS = [
  '=',
  '=',
  '<>',
  '<',
  '<=',
  '>',
  '>=',
  'is distinct from',
  'is not distinct from',
];
const FLAGS: readonly Field[] = [
  { sql: '($)', type: 'bool', telling: ['$', '$ = true', '$ is true', 'not $', '$ is not false'] },
  { sql: 'case when $ then true else false end', type: 'bool', telling: ['$', 'not $'] },
  { sql: 'case when $ then false else true end', type: 'bool', telling: ['$', '$ = false'] },
  { sql: 'case when $ then 1 else 0 end', type: 'int', telling: ['$ = 1', '$ = 1', '$ = 0'] },
  { sql: 'cast(($) as integer)', type: 'int', telling: ['$ = 1', '$ = 1', '$ = 0'] },
  { sql: "case when $ then 'y' end", type: 'text', telling: ["$ = 'y'", '$ is null'] },
];

/** Writes expressions. `meaning` chooses what they compute, and `spelling` only how they read. */
export class Expressions {
  constructor(
    private readonly meaning: Random,
    private readonly spelling: Random,
    private readonly fields: readonly Field[],
  ) {}

  any(depth = 2): Field {
    const type = this.meaning.pick(TYPES);
    return { sql: this.value(type, depth), type };
  }

  value(type: Type, depth: number): string {
    if (depth <= 0) {
      return this.meaning.weighted([
        [16, () => this.column(type)],
        [3, () => this.literal(type)],
        [1, () => `cast(null as ${SQL_TYPES[type]})`],
      ]);
    }
    return this.meaning.weighted([
      [2, () => this.value(type, 0)],
      [3, () => this.fill(this.meaning.pick(OF_ANY_TYPE), type, depth - 1)],
      [3, () => this.fill(this.meaning.pick(OF_TYPE[type]), type, depth - 1)],
    ]);
  }

  condition(depth = 1): string {
    const { meaning } = this;
    const { sql, type } = meaning.pick(this.fields);
    const operator = meaning.pick(COMPARISONS);
    const nested = depth > 0 ? 2 : 0;
    const pair = () => [this.condition(depth - 1), this.condition(depth - 1)];
    const literal = () => this.literal(type);
    return meaning.weighted([
      [this.fields.some((field) => field.telling) ? 9 : 0, () => this.telling()],
      [3, () => this.compare(sql, '=', literal())],
      [2, () => this.compare(sql, operator, literal())],
      [2, () => this.compare(sql, operator, this.column(type))],
      [2, () => this.compare(this.value(type, depth), operator, this.value(type, depth))],
      [2, () => this.compare(`coalesce(${sql}, ${literal()})`, operator, literal())],
      [3, () => `${sql} is not null`],
      [2, () => `${this.value(type, depth)} is ${meaning.pick(['', 'not '])}null`],
      [5, () => this.fill(meaning.pick(CONDITIONS), type, depth - 1)],
      [nested, () => `(${pair().join(' or ')})`],
      [nested, () => `(${this.conjunction(pair())})`],
    ]);
  }

  compare(left: string, operator: string, right: string): string {
    return this.spelling.chance(0.3)
      ? `(${right}) ${MIRRORED[operator] ?? operator} (${left})`
      : `(${left}) ${operator} (${right})`;
  }

  conjunction(conjuncts: readonly string[]): string {
    return this.spelling.shuffled(conjuncts).join(' and ');
  }

  /** A column that records whether a condition holds. */
  flag(): Field {
    const flag = this.meaning.pick(FLAGS);
    return { ...flag, sql: flag.sql.replace('$', this.condition()) };
  }

  aggregate(): Field {
    const type = this.meaning.pick(TYPES);
    const call = this.fill(this.meaning.pick([...AGGREGATES.any, ...AGGREGATES[type]]), type, 1);
    const filter = this.meaning.chance(0.15) ? ` filter (where ${this.condition(0)})` : '';
    return { sql: call + filter, type };
  }

  window(): Field {
    const { meaning } = this;
    const partition = this.keys(0, 2).map(({ sql }) => sql);
    const order = this.keys(0, 2).map(({ sql }) => sql + meaning.pick(['', ' desc']));
    const over = (frame = '') =>
      `over (${clause('partition by', partition)} ${clause('order by', order)} ${frame})`;
    const ranking = (name: string): Field => ({
      sql: `${name} ${over()}`,
      type: 'int',
      telling: ['$ = 1', '$ = 1', '1 = $', '$ <= 1', '$ < 2', '$ = 2', '$ <= 2', '$ in (1)'],
    });
    const framed = ({ sql, type }: Field) => ({
      sql: `${sql} ${over(meaning.pick(FRAMES))}`,
      type,
    });
    const type = meaning.pick(TYPES);
    return meaning.weighted([
      [5, () => ranking('row_number()')],
      [2, () => ranking(meaning.pick(['rank()', 'dense_rank()', 'ntile(2)']))],
      [2, () => framed(this.aggregate())],
      [2, () => framed({ sql: this.fill(meaning.pick(OFFSETS), type, 0), type })],
    ]);
  }

  /** What to group, partition or order by: mostly columns. */
  keys(least: number, most: number): Field[] {
    return this.meaning.some(this.fields, least, most).map((field) => {
      if (this.meaning.chance(0.85)) return field;
      const { sql, type } = this.any(1);
      // A bare number would be an ordinal.
      return { sql: `coalesce(${sql}, ${this.column(type)})`, type };
    });
  }

  column(type: Type): string {
    const fitting = this.fields.filter((field) => field.type === type);
    return fitting.length > 0 ? this.meaning.pick(fitting).sql : this.literal(type);
  }

  literal(type: Type): string {
    return this.meaning.pick(LITERALS[type]);
  }

  private telling(): string {
    const { sql, telling = [] } = this.meaning.pick(this.fields.filter((field) => field.telling));
    return this.meaning.pick(telling).replace('$', sql);
  }

  private fill(template: string, own: Type, depth: number): string {
    return template.replaceAll(/<([#@]?)(\w+)>/g, (_, form: string, name: string) => {
      if (name === 'if') return `(${this.condition(depth)})`;
      const type =
        name === 'same' ? own : name === 'any' ? this.meaning.pick(TYPES) : (name as Type);
      if (form === '#') return this.literal(type);
      return form === '@' ? this.column(type) : this.value(type, depth);
    });
  }
}

export function clause(keywords: string, items: readonly string[], separator = ', '): string {
  return items.length === 0 ? '' : `${keywords} ${items.join(separator)}`;
}
