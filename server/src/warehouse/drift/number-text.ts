export type DecimalMark = 'point' | 'comma';

/** A cell's value under each decimal mark; undefined where that mark makes no number of it. */
export interface WrittenNumber extends Readonly<Record<DecimalMark, number | undefined>> {
  readonly percent: boolean;
}

/** Reads a number as a spreadsheet shows it: `1.234,50 €`, `($12.00)`, `15%`, `1.2E+03`. */
export function readNumber(text: string): WrittenNumber | undefined {
  if (WHOLE.test(text)) return { point: Number(text), comma: Number(text), percent: false };
  if (PLAIN.test(text)) return { point: Number(text), comma: undefined, percent: false };
  const parts = DRESSED.exec(text.normalize('NFKC').replaceAll('\u2212', '-'));
  if (!parts) return undefined;
  const [, before = '', digits = '', exponent = '', after = ''] = parts;
  const dress = before + after;
  if (dress.includes('(') !== dress.includes(')')) return undefined;
  const sign = /[-(]/.test(dress) ? -1 : 1;
  const under = (form: RegExp, groups: RegExp) => {
    if (!form.test(digits)) return undefined;
    const value = sign * Number(digits.replace(groups, '').replace(',', '.') + exponent);
    return Number.isFinite(value) ? value : undefined;
  };
  const point = under(WITH_POINT, /[^\d.]/g);
  const comma = under(WITH_COMMA, /[^\d,]/g);
  if (point === undefined && comma === undefined) return undefined;
  return { point, comma, percent: dress.includes('%') };
}

/** A leading zero makes a code of it. */
const WHOLE = /^(?:0|-?[1-9]\d{0,30})$/;
/** The commonest form. With three decimals it might be thousands. */
const PLAIN = /^-?(?:0|[1-9]\d{0,30})\.(?:\d\d?|\d{4,})$/;
const CURRENCY = String.raw`(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN|kr\.?|zł|Kč)`;
const DRESSED = new RegExp(
  String.raw`^([-+(]?\s*(?:${CURRENCY}\s*[-(]?)?)([.,]?\d(?:[\d.,'’\s]*\d)?)([eE][-+]?\d+)?(\s*(?:%|${CURRENCY})?[-)]?)$`,
  'u',
);
/** Groups are of three digits, or of two before the last in India. */
const WITH_POINT =
  /^(?:0|[1-9]\d*|[1-9]\d{0,2}(?:[,'’\s]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})?(?:\.\d+)?$/;
const WITH_COMMA = /^(?:0|[1-9]\d*|[1-9]\d{0,2}(?:[.'’\s]\d{3})+)?(?:,\d+)?$/;
