import { InvalidArgumentError } from 'commander';

/** Makes the parser of a flag that takes a whole number from 1. */
export function wholeNumber(most = Infinity): (text: string) => number {
  const range = most === Infinity ? 'above 0' : `from 1 to ${most}`;
  return (text) => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number ${range}.`);
  };
}

export function parseDollars(text: string): number {
  if (/^(\d+\.?\d*|\.\d+)$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give an amount in dollars, such as 0.25.');
}

/** The parser of a flag that may be given several times. */
export function repeatable(text: string, earlier: readonly string[] | undefined): string[] {
  return [...(earlier ?? []), text];
}
