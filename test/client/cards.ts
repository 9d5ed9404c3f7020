import type { Card, QueueItem } from '../../shared/src/review';

export const PROJECT = 'file:///p';

export function item(id: number | string, fields: Partial<QueueItem> = {}): QueueItem {
  const exact = { kind: 'exact', rule: 'join_fanout', severity: 'error' } as const;
  return { id: `${id}`, evidence: 'e', model: `m${id}`, ...exact, ...fields };
}

/** `text` stands wherever a card can hold a user's words. */
export function cardOf(of: QueueItem, text = `Fault ${of.id}.`): Card {
  const range = { start: { line: 0, character: 0 }, end: { line: 0, character: 4 } };
  const lines = [{ number: 1, before: text, marked: text, after: text }];
  const excerpt = { file: '/p/a.sql', path: text, range, lines };
  return {
    ...{ item: of, title: text, claim: text, effect: text, summary: text, excerpt },
    related: [{ message: text, excerpt }],
    judgment: {
      ...{ question: text, answeredBy: text, version: 1, state: [{ name: text, text }] },
      options: [{ name: text, criterion: text, probability: 0.6 }],
    },
    reach: { columns: 0, models: 0, rowModels: 0, exposures: [], text },
  };
}
