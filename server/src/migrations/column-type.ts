/** A type, by what it can hold. A size that is not known is absent. */
export interface ColumnType {
  readonly shown: string;
  readonly family: 'text' | 'exact' | 'float' | 'timestamp' | 'date';
  /** Characters of text, digits before the point of an exact number, or bytes of a float. */
  readonly size?: number | undefined;
  /** On some engines it has no limit, so a change to it may lose nothing. */
  readonly unbounded?: true;
  /** Digits after the point. */
  readonly scale?: number | undefined;
}

/** Only positive evidence counts: a change between unrelated or unknown types is not narrowing. */
export function narrows(from: ColumnType | undefined, to: ColumnType | undefined): boolean {
  if (!from || !to || to.unbounded) return false;
  const less = (a?: number, b?: number) => a !== undefined && b !== undefined && a < b;
  if (from.family === to.family) return less(to.size, from.size) || less(to.scale, from.scale);
  if (from.family === 'float') return to.family === 'exact' && to.scale === 0;
  return from.family === 'timestamp' && to.family === 'date';
}

const INTEGER_DIGITS: readonly (readonly [RegExp, number])[] = [
  [/^tinyint$/, 3],
  [/^(smallint|int2|smallserial)$/, 5],
  [/^mediumint$/, 7],
  [/^(int|integer|int4|serial)$/, 10],
  [/^(bigint|int8|bigserial)$/, 19],
];

/** From a SQL type's name and its length, or its precision and scale. */
export function columnType(
  written: string,
  first?: number,
  second?: number,
): ColumnType | undefined {
  const name = written.toLowerCase();
  const parameters = first === undefined ? '' : `(${first}${second ? `, ${second}` : ''})`;
  const shown = name + parameters;
  const digits = INTEGER_DIGITS.find(([pattern]) => pattern.test(name))?.[1];
  if (digits) return { shown: name, family: 'exact', size: digits, scale: 0 };
  if (/^(n|medium|long|ci)?text$|^clob$/.test(name))
    return { shown: name, family: 'text', size: Infinity };
  if (/^(n?varchar2?|character varying)$/.test(name))
    return { shown, family: 'text', size: first ?? Infinity };
  if (/^(n?char|character)$/.test(name)) return { shown, family: 'text', size: first };
  if (/^(decimal|numeric|number)$/.test(name)) {
    if (first === undefined) return { shown, family: 'exact' };
    return { shown, family: 'exact', size: first - (second ?? 0), scale: second ?? 0 };
  }
  if (/^(double( precision)?|float8)$/.test(name)) return { shown, family: 'float', size: 8 };
  if (/^(real|float4)$/.test(name)) return { shown, family: 'float', size: 4 };
  if (name === 'float') return { shown, family: 'float' };
  if (/^(timestamp|datetime)[\w ]*$/.test(name)) return { shown, family: 'timestamp' };
  return name === 'date' ? { shown, family: 'date' } : undefined;
}

/** From text such as `numeric(10, 2)`. */
export function typeWritten(text: string): ColumnType | undefined {
  const match = /^([a-z][\w ]*?) ?(?:\( ?(\d+) ?(?:, ?(\d+) ?)?\))?$/i.exec(text.trim());
  const [, name, first, second] = match ?? [];
  if (name === undefined) return undefined;
  return columnType(name, first ? Number(first) : undefined, second ? Number(second) : undefined);
}
