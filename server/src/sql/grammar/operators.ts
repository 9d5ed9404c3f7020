/** How tightly each kind of operator binds, after Postgres. */
export const POWER = {
  or: 1,
  xor: 2,
  and: 3,
  not: 4,
  is: 5,
  comparison: 6,
  predicate: 7,
  other: 8,
  sum: 9,
  product: 10,
  exponent: 11,
  zone: 12,
  sign: 13,
} as const;

export interface Infix {
  /** The spelling in the tree. */
  readonly operator: string;
  readonly power: number;
  readonly negated: boolean;
}

function level(power: number, keys: string): [string, Infix][] {
  return keys.split(' ').map((key) => [key, { operator: key, power, negated: false }]);
}

function synonym(key: string, operator: string, power: number, negated = false): [string, Infix] {
  return [key, { operator, power, negated }];
}

/** Operators of one token, with an expression on each side. */
export const INFIX: ReadonlyMap<string, Infix> = new Map([
  ...level(POWER.or, 'or'),
  ...level(POWER.xor, 'xor'),
  ...level(POWER.and, 'and'),
  ...level(POWER.comparison, '= <> < <= > >='),
  synonym('==', '=', POWER.comparison),
  synonym('!=', '<>', POWER.comparison),
  synonym('^=', '<>', POWER.comparison),
  synonym('<=>', 'distinct', POWER.comparison, true),
  ...level(POWER.predicate, 'like ilike rlike glob overlaps'),
  synonym('regexp', 'rlike', POWER.predicate),
  synonym('~~', 'like', POWER.predicate),
  synonym('~~*', 'ilike', POWER.predicate),
  synonym('~~~', 'glob', POWER.predicate),
  synonym('!~~', 'like', POWER.predicate, true),
  synonym('!~~*', 'ilike', POWER.predicate, true),
  ...level(POWER.other, '|| | & # << >> >>> <<= >>= ~ ~* !~ !~* ^@ && &< &> -|- <-> <#>'),
  ...level(POWER.other, '-> ->> #> #>> #- @> <@ ? ?| ?& @@ @?'),
  ...level(POWER.other, '<% %> <<% %>> <+> <<-> <->> <<<-> <->>> <<->> <<#>>'),
  ...level(POWER.other, '@ &&& &<| <<| |&> |>> |=| ~='),
  ...level(POWER.sum, '+ -'),
  ...level(POWER.product, '* / % // div'),
  synonym('mod', '%', POWER.product),
  ...level(POWER.exponent, '^ **'),
]);
