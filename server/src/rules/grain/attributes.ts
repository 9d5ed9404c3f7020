import { isNamedAsEventKind, isNamedAsId, isNamedAsTime, wordsOf } from '../../facts/names';

const DESCRIPTIVE = new Set(
  'name title label description desc symbol email decimals abbreviation url'.split(' '),
);

/** What happens at one moment, so that its id determines its time. */
const MOMENTARY = new Set('tx txn transaction event evt'.split(' '));

/** In order of length. A week can straddle months, so it ranks with them. */
const PERIODS = new Map(
  Object.entries({
    time: 0,
    timestamp: 0,
    hour: 1,
    date: 2,
    day: 2,
    week: 3,
    month: 3,
    quarter: 4,
    year: 5,
  }),
);

/** Whether its name says that a column describes what the key's columns identify. */
export function looksLikeAttribute(name: string, key: readonly string[]): boolean {
  const words = wordsOf(name);
  const subjects = key.map((each) =>
    wordsOf(each)
      .slice(0, isNamedAsId(each) ? -1 : undefined)
      .join('_'),
  );
  // `order_date` describes an order, but `order_line_id` identifies a part of one.
  const sharesSubject =
    !isNamedAsId(name) && subjects.some((subject) => words.join('_').startsWith(`${subject}_`));
  const isItsTime = isNamedAsTime(name) && key.some(identifiesAMoment);
  const describes = DESCRIPTIVE.has(words.at(-1) ?? '') && !isNamedAsEventKind(name);
  return sharesSubject || isItsTime || describes;
}

function identifiesAMoment(name: string): boolean {
  const [subject = '', kind = ''] = wordsOf(name).slice(-2);
  return MOMENTARY.has(subject) && (kind === 'id' || kind === 'hash');
}

/** Whether it is named as a longer period around one of the key's: `order_month` of `order_date`. */
export function isPeriodOf(name: string, key: readonly string[]): boolean {
  const parts = (each: string) => {
    const words = wordsOf(each);
    return { length: PERIODS.get(words.pop() ?? '') ?? NaN, subject: words.join('_') };
  };
  const period = parts(name);
  return key
    .map(parts)
    .some(({ subject, length }) => subject === period.subject && length < period.length);
}
