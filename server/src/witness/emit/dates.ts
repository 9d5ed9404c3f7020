import type { Expression } from '../../plan/plan';
import { withoutAlias } from '../../plan/walk';
import { words } from '../../text/words';
import { translateFormat } from './date-formats';
import type { Manner } from './manners';
import { fill, templated, type Translation } from './translation';
import { isMoment } from './types';

/** Functions that name a date part, a time zone or a format. */
export function translateDateCall(
  name: string,
  operands: readonly Expression[],
  manner: Manner,
): Translation | undefined {
  const [first, second, third] = operands;
  if (!first) return undefined;
  if (name === 'interval') return interval(first, operands.slice(1));
  if (!second) return FIELD_FUNCTIONS.has(name) ? field(PARTS.get(name), first, manner) : undefined;
  // The part comes first or last, and the values keep their order.
  const partFirst = partOf(first) !== undefined;
  const part = partOf(partFirst ? first : (third ?? second));
  if (EXTRACTS.has(name)) return field(part, second, manner);
  if (TRUNCATES.has(name) && part && !third)
    return truncation(part, partFirst ? second : first, manner);
  if (ADDS.has(name) && third) return shift(part, third, second, '+');
  if (DIFFERS.has(name) && third) {
    const whole = manner.diffsWholeUnits || name === 'timestamp_diff';
    return difference(part, partFirst ? [second, third] : [second, first], whole, manner);
  }
  if (
    (ADDS.has(name) || SUBTRACTS.has(name)) &&
    second.kind === 'call' &&
    second.name === 'interval'
  ) {
    const [amount, unit] = second.arguments;
    const sign = ADDS.has(name) ? '+' : '-';
    if (amount && unit) return shift(partOf(unit), first, amount, sign);
    return templated(operands, ['moment', 'INTERVAL'], 'TIMESTAMP', `$1 ${sign} $2`);
  }
  if (name === 'last_day' && part && part !== 'day' && UNITS.has(part)) {
    return templated(
      [first],
      ['DATE'],
      'DATE',
      `${startOf(part, '$1', manner)} + ${UNITS.get(part)} - INTERVAL 1 DAY`,
    );
  }
  return inZone(name, operands) ?? translateFormat(name, operands, manner);
}

/** The text of a string literal. */
function textOf(written: Expression): string | undefined {
  const expression = withoutAlias(written);
  return expression.kind === 'literal' && expression.type === 'string'
    ? expression.value
    : undefined;
}

const EXTRACTS = words('extract date_part datepart pgdate_part');
const TRUNCATES = words('date_trunc datetrunc datetime_trunc timestamp_trunc trunc');
const ADDS = words('dateadd date_add timeadd timestampadd timestamp_add datetime_add');
const SUBTRACTS = words('date_sub timestamp_sub datetime_sub');
const DIFFERS = words('datediff date_diff timediff timestampdiff timestamp_diff datetime_diff');
const FIELD_FUNCTIONS =
  words(`year quarter month week weekofyear weekiso week_of_year day dayofmonth day_of_month
  dayofweek day_of_week dow dayofweekiso isodow dayofyear day_of_year doy hour minute second isoyear`);

const PARTS: ReadonlyMap<string, string> = new Map(
  [
    'year y yy yyy yyyy yr yrs years',
    'quarter q qtr qtrs quarters',
    'month mm mon mons months',
    'week w wk weeks weekofyear week_of_year woy wy',
    'isoweek weekiso week_iso weekofyeariso week(monday)',
    'sundayweek week(sunday)',
    'day d dd days dayofmonth day_of_month',
    'hour h hh hr hrs hours',
    'minute m mi min mins minutes',
    'second s sec secs seconds',
    'millisecond ms msec milliseconds',
    'microsecond us usec microseconds',
    'dow dayofweek day_of_week weekday dw',
    'isodow dayofweekiso dayofweek_iso dow_iso',
    'doy dayofyear day_of_year dy',
    'isoyear yearofweekiso',
    'epoch epoch_second epoch_seconds',
    'epoch_ms epoch_millisecond epoch_milliseconds',
    'date',
    'time',
  ].flatMap((line) => line.split(' ').map((word, _, [part = '']) => [word, part] as const)),
);

const UNITS: ReadonlyMap<string, string> = new Map([
  ...['year', 'month', 'day', 'hour', 'minute', 'second', 'millisecond', 'microsecond'].map(
    (part) => [part, `INTERVAL 1 ${part}`] as const,
  ),
  ...['week', 'isoweek', 'sundayweek'].map((part) => [part, 'INTERVAL 7 DAY'] as const),
  ['quarter', 'INTERVAL 3 MONTH'],
]);

const isWithinDay = (part: string) => /hour|minute|second/.test(part);

function partOf(expression: Expression): string | undefined {
  const word = expression.kind === 'word' ? expression.word : textOf(expression);
  return PARTS.get(word?.toLowerCase() ?? '');
}

function interval(
  amount: Expression,
  [unit, more]: readonly Expression[],
): Translation | undefined {
  if (!unit) return templated([amount], ['VARCHAR'], 'INTERVAL', '$1');
  const step = UNITS.get(partOf(unit) ?? '');
  return step && !more ? templated([amount], ['BIGINT'], 'INTERVAL', `$1 * ${step}`) : undefined;
}

function field(
  part: string | undefined,
  value: Expression,
  manner: Manner,
): Translation | undefined {
  const whole = (template: string) => templated([value], ['moment'], 'BIGINT', template);
  switch (part) {
    case undefined:
      return undefined;
    case 'date':
      return templated([value], ['TIMESTAMP'], 'DATE', '$1');
    case 'time':
      return templated([value], ['TIMESTAMP'], 'TIME', '$1');
    case 'dow':
      return whole(
        {
          'sunday is 0': 'dayofweek($1)',
          'sunday is 1': 'dayofweek($1) + 1',
          'monday is 1': 'isodow($1)',
        }[manner.weekdays],
      );
    case 'week':
    case 'isoweek':
    case 'sundayweek':
      return whole(startsOnSunday(part, manner) ? "strftime($1, '%U')" : 'week($1)');
    case 'epoch_ms':
      return whole('epoch_ms($1)');
    default:
      // The operand may be an interval, as in `extract(epoch from a - b)`.
      return {
        operands: [value],
        takes: ['any'],
        suggests: 'TIMESTAMP',
        gives: part === 'epoch' ? 'DOUBLE' : 'BIGINT',
        write: (values) => {
          const type = values[0]?.type;
          const fits = isMoment(type) || type === 'INTERVAL' || type === 'TIME';
          return fill(`date_part('${part}', ${fits ? '$1' : 'TRY_CAST($1 AS TIMESTAMP)'})`, values);
        },
      };
  }
}

function startsOnSunday(part: string, manner: Manner): boolean {
  return part === 'sundayweek' || (part === 'week' && manner.weekStartsOnSunday);
}

function startOf(part: string, value: string, manner: Manner): string {
  return startsOnSunday(part, manner)
    ? `(date_trunc('week', ${value} + INTERVAL 1 DAY) - INTERVAL 1 DAY)`
    : `date_trunc('${part === 'isoweek' ? 'week' : part}', ${value})`;
}

function truncation(part: string, value: Expression, manner: Manner): Translation | undefined {
  if (!UNITS.has(part) && part !== 'isoyear') return undefined;
  const takes = isWithinDay(part) ? 'TIMESTAMP' : 'moment';
  return templated(
    [value],
    [takes],
    manner.truncationKeepsDate ? takes : 'TIMESTAMP',
    startOf(part, '$1', manner),
  );
}

function shift(
  part: string | undefined,
  value: Expression,
  amount: Expression,
  sign: '+' | '-',
): Translation | undefined {
  const step = UNITS.get(part ?? '');
  if (!part || !step) return undefined;
  const kind = isWithinDay(part) ? 'TIMESTAMP' : 'moment';
  return templated([value, amount], [kind, 'BIGINT'], kind, `$1 ${sign} $2 * ${step}`);
}

function difference(
  part: string | undefined,
  ends: readonly Expression[],
  whole: boolean,
  manner: Manner,
): Translation | undefined {
  if (!part || !UNITS.has(part)) return undefined;
  const isWeek = part.endsWith('week');
  const template = whole
    ? `date_sub('${isWeek ? 'week' : part}', $1::TIMESTAMP, $2::TIMESTAMP)`
    : isWeek && !manner.diffsWeeksWhole
      ? `date_diff('day', ${startOf(part, '$1', manner)}, ${startOf(part, '$2', manner)}) // 7`
      : `date_diff('${isWeek ? 'week' : part}', $1::TIMESTAMP, $2::TIMESTAMP)`;
  return templated(ends, ['moment'], 'BIGINT', template);
}

/** For each function that takes a zone, where its value is. */
const ZONED: ReadonlyMap<string, number> = new Map([
  ...[
    'at time zone',
    'at_timezone',
    'with_timezone',
    'from_utc_timestamp',
    'to_utc_timestamp',
    'date',
    'datetime',
    'timestamp',
  ].map((name) => [name, 0] as const),
  ['convert_timezone', -1],
  ['timezone', -1],
]);

/** The zones' rules are in an extension that is not shipped. */
function inZone(name: string, operands: readonly Expression[]): Translation | undefined {
  const place = ZONED.get(name);
  const value = place === undefined ? undefined : operands.at(place);
  if (!value || (place === 0 && operands.length !== 2)) return undefined;
  const isUtc = operands.every(
    (each) => each === value || /^(?:etc\/)?(?:utc|gmt|z)$/i.test(textOf(each) ?? ''),
  );
  return {
    ...templated([value], ['TIMESTAMP'], name === 'date' ? 'DATE' : 'TIMESTAMP', '$1'),
    ...(!isUtc && { differs: 'is worked out in UTC' }),
  };
}
