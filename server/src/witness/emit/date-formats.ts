import type { Expression } from '../../plan/plan';
import type { DialectName } from '../../sql/dialects';
import { quoteText } from './literals';
import type { Manner } from './manners';
import { textsOf, type Translation } from './translation';

/** A function that writes or reads a date by a literal format, if DuckDB has all its fields. */
export function translateFormat(
  written: string,
  operands: readonly Expression[],
  manner: Manner,
): Translation | undefined {
  const name = written.replace(/^(?:try_|safe\.)/, '');
  const use = USES.get(name);
  if (!use || operands.length !== 2) return undefined;
  const isReversed = use.formatFirst || (name === 'strftime' && operands[0]?.kind === 'literal');
  const [value, pattern] = isReversed ? operands.toReversed() : operands;
  if (!value || pattern?.kind !== 'literal' || pattern.type !== 'string') return undefined;
  const style = STYLES[manner.name]?.[name] ?? use.style;
  const format = convert(pattern.value, style);
  if (format === undefined) return undefined;
  const { gives } = use;
  const callee = gives === 'VARCHAR' ? 'strftime' : name === written ? 'strptime' : 'try_strptime';
  return {
    operands: [value],
    takes: [gives === 'VARCHAR' ? 'moment' : 'VARCHAR'],
    gives,
    write: (values) => `${callee}(${textsOf(values).join()}, ${quoteText(format)})`,
  };
}

/** Each field of a family of formats, with DuckDB's spelling of it. */
interface Style {
  readonly fields: ReadonlyMap<string, string>;
  readonly token: RegExp;
  readonly anyCase?: true;
}

function fieldsOf(pairs: string): ReadonlyMap<string, string> {
  return new Map(
    pairs.split(' ').map((pair) => [pair.split('=')[0] ?? '', pair.split('=').at(-1) ?? '']),
  );
}

const PERCENT: Style = {
  token: /%[-E]?./gs,
  fields: fieldsOf(
    '%Y %y %m %d %H %I %M %S %p %j %a %A %b %B %U %W %V %G %u %w %f %% %-d %-m %F=%Y-%m-%d %T=%H:%M:%S %D=%m/%d/%y %R=%H:%M %h=%b',
  ),
};
const MYSQL: Style = {
  token: /%./gs,
  fields: fieldsOf(
    '%Y %y %m %d %H %p %j %a %b %f %S %% %i=%M %s=%S %h=%I %M=%B %W=%A %c=%-m %e=%-d %T=%H:%M:%S',
  ),
};
const ORACLE: Style = {
  token: /yyyy|yy|mmmm|mm|mon(?!th)|dd(?!d)|dy|hh24|hh12|mi|ss|[a-z\d%"]/gi,
  fields: fieldsOf('yyyy=%Y yy=%y mmmm=%B mm=%m mon=%b dd=%d dy=%a hh24=%H hh12=%I mi=%M ss=%S'),
  anyCase: true,
};
const JAVA: Style = {
  token: /([a-z%'])\1*/gi,
  fields: fieldsOf(
    'yyyy=%Y yy=%y MMMM=%B MMM=%b MM=%m M=%-m dd=%d d=%-d HH=%H hh=%I mm=%M ss=%S a=%p EEEE=%A EEE=%a E=%a',
  ),
};

interface Use {
  readonly gives: 'VARCHAR' | 'DATE' | 'TIMESTAMP';
  readonly style: Style;
  readonly formatFirst: boolean;
}

const uses = (names: string, gives: Use['gives'], style: Style, formatFirst = false) =>
  names.split(' ').map((name): [string, Use] => [name, { gives, style, formatFirst }]);

const USES: ReadonlyMap<string, Use> = new Map([
  ...uses('strftime', 'VARCHAR', PERCENT),
  ...uses('strptime', 'TIMESTAMP', PERCENT),
  ...uses('format_date format_datetime format_timestamp', 'VARCHAR', PERCENT, true),
  ...uses('parse_date', 'DATE', PERCENT, true),
  ...uses('parse_datetime parse_timestamp', 'TIMESTAMP', PERCENT, true),
  ...uses('to_char to_varchar', 'VARCHAR', ORACLE),
  ...uses('to_date', 'DATE', ORACLE),
  ...uses('to_timestamp to_timestamp_ntz', 'TIMESTAMP', ORACLE),
  ...uses('date_format', 'VARCHAR', MYSQL),
  ...uses('date_parse', 'TIMESTAMP', MYSQL),
]);

const STYLES: Readonly<Partial<Record<DialectName, Readonly<Record<string, Style>>>>> = {
  databricks: { date_format: JAVA, to_date: JAVA, to_timestamp: JAVA, to_char: JAVA },
};

function convert(pattern: string, { token, fields, anyCase }: Style): string | undefined {
  const fieldOf = (text: string) => fields.get(anyCase ? text.toLowerCase() : text);
  const found = pattern.match(token);
  return found?.every(fieldOf)
    ? pattern.replaceAll(token, (text) => fieldOf(text) ?? '')
    : undefined;
}
