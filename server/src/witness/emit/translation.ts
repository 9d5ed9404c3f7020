import type { Expression } from '../../plan/plan';
import type { SqlType } from './program';
import {
  coerce,
  commonTypeOf,
  elementOf,
  isList,
  isMoment,
  isNumber,
  listOf,
  NULL,
  type Sql,
} from './types';

/**
 * How one expression is written in DuckDB, given its operands. The same description tells what
 * types its operands are likely to have, and converts them so that the SQL always binds.
 */
export interface Translation {
  readonly operands: readonly Expression[];
  /** One for each operand. The last stands for any more. */
  readonly takes: readonly Kind[];
  readonly gives: Kind;
  /** Text is cast to the type that `gives` implies. */
  write(operands: readonly Sql[], type: SqlType): string | Sql;
  /** A type that the first operand may well have, though any other would do. */
  readonly suggests?: SqlType;
  /** How it differs from the original, as the rest of a clause about it. */
  readonly differs?: string;
}

/**
 * `number` and `moment` keep the narrower type where they can. All that are `same` in one call have
 * one type, and a `list` is a list of it. An `addend` is probably a number, and is not converted; nor
 * is a `base`, which is an addend of the result's type.
 */
export type Kind = SqlType | 'number' | 'moment' | 'same' | 'list' | 'addend' | 'base' | 'any';

export function applyTranslation(translation: Translation, given: readonly Sql[]): Sql {
  const { operands, type } = conform(translation, given);
  const written = translation.write(operands, type);
  return typeof written === 'string' ? { text: `CAST(${written} AS ${type})`, type } : written;
}

export type Signature = Pick<Translation, 'takes' | 'gives'>;

/** The operands as the signature wants them, and the type of the result. */
export function conform(
  signature: Signature,
  given: readonly Sql[],
): { operands: Sql[]; type: SqlType } {
  const kinds = given.map((_, index) => kindAt(signature, index));
  const shared = commonTypeOf(
    given.flatMap((value, index) => {
      if (kinds[index] === 'list' && isList(value.type))
        return { text: '', type: elementOf(value.type) };
      return kinds[index] === 'same' ? value : [];
    }),
  );
  const same =
    signature.gives === 'list' || kinds.includes('list') ? elementOf(listOf(shared)) : shared;
  const typeFor = (kind: Kind, { type, readsAs }: Sql): SqlType => {
    const likely = readsAs ?? type;
    switch (kind) {
      case 'number':
        return isNumber(likely)
          ? likely
          : likely === undefined || likely === 'BOOLEAN'
            ? 'BIGINT'
            : 'DOUBLE';
      case 'moment':
        return isMoment(likely) ? likely : 'TIMESTAMP';
      case 'same':
        return same;
      case 'list':
        return listOf(same);
      case 'addend':
      case 'base':
        return likely ?? 'BIGINT';
      case 'any':
        return type ?? 'VARCHAR';
      default:
        return kind;
    }
  };
  const operands = given.map((value, index) =>
    coerce(value, typeFor(kinds[index] ?? 'any', value)),
  );
  const alike = operands.filter((_, index) => kinds[index] === signature.gives);
  const found = alike.length > 0 ? { text: '', type: commonTypeOf(alike) } : NULL;
  return { operands, type: typeFor(signature.gives, found) };
}

export function kindAt({ takes }: Signature, index: number): Kind {
  return takes[index] ?? takes.at(-1) ?? 'any';
}

/** Puts operands for `$1` to `$9`, and all of them for `$*`. Their own text is not searched. */
export function fill(template: string, operands: readonly Sql[]): string {
  return template.replaceAll(/\$([1-9*])/g, (_, place: string) =>
    place === '*' ? textsOf(operands).join(', ') : (operands[Number(place) - 1] ?? NULL).text,
  );
}

export function textsOf(values: readonly Sql[]): string[] {
  return values.map(({ text }) => text);
}

/** The template must hold none of the user's text. */
export function templated(
  operands: readonly Expression[],
  takes: readonly Kind[],
  gives: Kind,
  template: string,
): Translation {
  return { operands, takes, gives, write: (values) => fill(template, values) };
}
