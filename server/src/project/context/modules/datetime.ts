import { JinjaError } from '../../../jinja/errors';
import { repr } from '../../../jinja/print';
import { type ArithmeticOperator, Float, JinjaObject, type Value } from '../../../jinja/values';
import { constant, Module, pure, requireString } from '../objects';
import { DAY, formatTime, parseTime, wallTime, zoneOffsets } from './calendar';

/** Python's `datetime`, to the millisecond, on a machine whose clock shows UTC. */
export function datetimeModule(now: number): Module {
  const at = (instant: number, zone: Value | undefined) =>
    zone instanceof Zone ? zone.at(instant) : new Moment('datetime', instant);
  const date = new Module(
    'datetime.date',
    {
      today: () => constant('today', new Moment('date', startOfDay(now))),
      fromisoformat: () => isoReader('date'),
    },
    pure('date', FIELDS.slice(0, 3), (args) => new Moment('date', wallTime(numbers(args)))),
  );
  const datetime = new Module(
    'datetime.datetime',
    {
      now: () => pure('now', ['tz'], ([zone]) => at(now, zone)),
      utcnow: () => constant('utcnow', at(now, null)),
      today: () => constant('today', at(now, null)),
      fromisoformat: () => isoReader('datetime'),
      fromtimestamp: () =>
        pure('fromtimestamp', ['timestamp', 'tz'], ([seconds, zone]) =>
          at(numberOf(seconds) * 1000, zone),
        ),
      strptime: () =>
        pure('strptime', ['date_string', 'format'], ([text, format]) =>
          at(parseTime(requireString(text, 'A time'), requireString(format, 'A format')), null),
        ),
    },
    pure('datetime', [...FIELDS, 'tzinfo'], (args) => {
      const zone = args[FIELDS.length];
      const wall = wallTime(numbers(args.slice(0, FIELDS.length)));
      return new Moment('datetime', wall, zone instanceof Zone ? zone : undefined);
    }),
  );
  const timedelta = pure('timedelta', Object.keys(UNITS), (args) => {
    const lengths = Object.values(UNITS).map((unit, index) => unit * numberOf(args[index]));
    return new Duration(lengths.reduce((sum, length) => sum + length));
  });
  return new Module('modules.datetime', {
    date: () => date,
    datetime: () => datetime,
    timedelta: () => timedelta,
    timezone: () => new Module('datetime.timezone', { utc: () => UTC }),
  });
}

export function pytzModule(): Module {
  const timezone = pure('timezone', ['zone'], ([zone]) => {
    const name = requireString(zone, 'A time zone');
    return new Zone(name, zoneOffsets(name));
  });
  return new Module('modules.pytz', { utc: () => UTC, UTC: () => UTC, timezone: () => timezone });
}

export function utcTime(instant: number): Value {
  return UTC.at(instant);
}

const FIELDS = ['year', 'month', 'day', 'hour', 'minute', 'second', 'microsecond'];

/** In the order of `timedelta`'s parameters. */
const UNITS = {
  days: DAY,
  seconds: 1000,
  microseconds: 0.001,
  milliseconds: 1,
  minutes: 60_000,
  hours: 3_600_000,
  weeks: 7 * DAY,
};

class Zone extends JinjaObject {
  readonly typeName = 'tzinfo';

  constructor(
    readonly name: string,
    private readonly offsetAt: (instant: number) => number,
  ) {
    super();
  }

  at(instant: number): Moment {
    return new Moment('datetime', instant + this.offsetAt(checked(instant)), this);
  }

  offsetOfWall(wall: number): number {
    return this.offsetAt(wall - this.offsetAt(wall));
  }

  override attribute(name: string): Value | undefined {
    if (name === 'zone') return this.name;
    if (name !== 'localize') return undefined;
    return pure(name, ['dt', 'is_dst'], ([moment]) => {
      if (moment instanceof Moment) return new Moment('datetime', moment.wall, this);
      throw new JinjaError('localize() takes a datetime');
    });
  }

  override print(): string {
    return this.name;
  }
}

const UTC = new Zone('UTC', () => 0);

class Moment extends JinjaObject {
  constructor(
    readonly typeName: 'date' | 'datetime',
    readonly wall: number,
    private readonly zone?: Zone,
  ) {
    super();
    checked(wall);
  }

  private get instant(): number {
    return this.wall - (this.zone?.offsetOfWall(this.wall) ?? 0);
  }

  override attribute(name: string): Value | undefined {
    const weekday = new Date(this.wall).getUTCDay() || 7;
    switch (name) {
      case 'strftime':
        return pure(name, ['format'], ([format]) => this.format(requireString(format, 'A format')));
      case 'isoformat':
        return pure(name, ['sep', 'timespec'], ([separator = 'T', precision]) =>
          this.iso(requireString(separator, 'A separator'), precision === 'seconds'),
        );
      case 'date':
        return constant(name, new Moment('date', startOfDay(this.wall)));
      case 'weekday':
        return constant(name, weekday - 1);
      case 'isoweekday':
        return constant(name, weekday);
      case 'timestamp':
        return constant(name, new Float(this.instant / 1000));
      case 'tzinfo':
        return this.zone ?? null;
      case 'astimezone':
        return pure(name, ['tz'], ([zone]) => (zone instanceof Zone ? zone : UTC).at(this.instant));
      case 'replace':
        return pure(name, [...FIELDS, 'tzinfo'], (args) => {
          const wall = wallTime(this.fields().map((old, index) => numberOf(args[index] ?? old)));
          const [zone = this.zone] = args.slice(FIELDS.length);
          return new Moment(this.typeName, wall, zone instanceof Zone ? zone : undefined);
        });
      default:
        return this.fields()[FIELDS.indexOf(name)];
    }
  }

  override operate(operator: ArithmeticOperator, other: Value, reversed: boolean) {
    if (other instanceof Moment && operator === '-' && !reversed) {
      return new Duration(this.instant - other.instant);
    }
    const subtracts = operator === '-' && !reversed;
    if (!(other instanceof Duration) || (operator !== '+' && !subtracts)) return undefined;
    const length = this.typeName === 'date' ? startOfDay(other.length) : other.length;
    return new Moment(this.typeName, this.wall + (subtracts ? -length : length), this.zone);
  }

  override compare(other: Value): number | undefined {
    return other instanceof Moment ? this.instant - other.instant : undefined;
  }

  override equals(other: Value): boolean {
    return this.compare(other) === 0;
  }

  override hash(): string {
    return String(this.instant);
  }

  override print(): string {
    return this.iso(' ', false);
  }

  private fields(): number[] {
    return formatTime(new Date(this.wall), '%Y %m %d %H %M %S %f').split(' ').map(Number);
  }

  private iso(separator: string, wholeSeconds: boolean): string {
    if (this.typeName === 'date') return this.format('%F');
    const time = this.format(wholeSeconds || this.wall % 1000 === 0 ? '%T' : '%T.%f');
    return this.format('%F') + separator + time + this.offset(':');
  }

  private format(format: string): string {
    const zone = { offset: this.offset(''), name: this.zone?.name ?? '' };
    return formatTime(new Date(this.wall), format, zone);
  }

  private offset(separator: string): string {
    if (!this.zone) return '';
    const offset = this.wall - this.instant;
    return (offset < 0 ? '-' : '+') + formatTime(new Date(Math.abs(offset)), `%H${separator}%M`);
  }
}

class Duration extends JinjaObject {
  readonly typeName = 'timedelta';

  /** In milliseconds. */
  constructor(readonly length: number) {
    super();
  }

  override attribute(name: string): Value | undefined {
    if (name === 'days') return Math.floor(this.length / DAY);
    if (name === 'seconds') return Math.floor((this.length - startOfDay(this.length)) / 1000);
    return name === 'total_seconds' ? constant(name, new Float(this.length / 1000)) : undefined;
  }

  override operate(operator: ArithmeticOperator, other: Value, reversed: boolean) {
    if (other instanceof Moment) return other.operate(operator, this, !reversed);
    if (other instanceof Duration) {
      const [left, right] = reversed ? [other.length, this.length] : [this.length, other.length];
      if (operator === '+') return new Duration(left + right);
      if (operator === '-') return new Duration(left - right);
      return operator === '/' ? new Float(left / right) : undefined;
    }
    if (operator === '*') return new Duration(this.length * numberOf(other));
    return operator === '/' && !reversed ? new Duration(this.length / numberOf(other)) : undefined;
  }

  override compare(other: Value): number | undefined {
    return other instanceof Duration ? this.length - other.length : undefined;
  }

  override equals(other: Value): boolean {
    return this.compare(other) === 0;
  }

  override truth(): boolean {
    return this.length !== 0;
  }

  override print(): string {
    const days = Math.floor(this.length / DAY);
    const time = formatTime(new Date(this.length - days * DAY), '%-H:%M:%S');
    return days === 0 ? time : `${days} day${Math.abs(days) === 1 ? '' : 's'}, ${time}`;
  }
}

function isoReader(type: 'date' | 'datetime'): Value {
  return pure('fromisoformat', ['date_string'], ([value]) => {
    const text = requireString(value, 'A time');
    const [, day, time = '00:00', offset] = ISO.exec(text) ?? [];
    const wall = Date.parse(`${day ?? ''}T${time}Z`);
    if (Number.isNaN(wall)) throw new JinjaError(`Invalid isoformat string: '${text}'`);
    const ahead = wall - Date.parse(`${day ?? ''}T${time}${offset ?? 'Z'}`);
    return new Moment(type, wall, offset === undefined ? undefined : new Zone(offset, () => ahead));
  });
}

const ISO = /^(\d{4}-\d\d-\d\d)(?:[T ]([\d:.]+)(Z|[+-]\d\d:\d\d)?)?$/;

const EARLIEST = wallTime([1, 1, 1]);
const LATEST = wallTime([9999, 12, 31]) + DAY;

function checked(time: number): number {
  if (time >= EARLIEST && time < LATEST) return time;
  throw new JinjaError('date value out of range');
}

function startOfDay(time: number): number {
  return Math.floor(time / DAY) * DAY;
}

function numbers(values: readonly (Value | undefined)[]): number[] {
  return values.map((value) => numberOf(value));
}

function numberOf(value: Value = 0): number {
  if (typeof value === 'number') return value;
  if (value instanceof Float) return value.value;
  throw new JinjaError(`${repr(value)} is not a number`);
}
