import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Deck, GLANCE_MS } from '../../client/src/webview/review/deck';
import type { QueueItem, Ruling } from '../../shared/src/review';
import type { ToExtension } from '../../shared/src/webview';
import { cardOf, item, PROJECT } from './cards';

/** A deck whose server answers only when it is told to. */
function dealt(count: number) {
  const inbox: ToExtension[] = [];
  const verdicts = new Map<string, Ruling[]>();
  let tickets = 0;
  const deck = new Deck(
    PROJECT,
    (message) => inbox.push(message),
    () => ++tickets,
  );
  const server = {
    items: Array.from({ length: count }, (_, id) => item(id)),
    verdicts,
    push: () =>
      deck.setQueue(server.items.map((it) => ({ ...it, ruling: verdicts.get(it.id)?.at(-1) }))),
    answer(fault?: string) {
      for (const message of inbox.splice(0)) {
        if (message.type === 'needCards') {
          const asked = server.items.filter(({ id }) => message.params.ids.includes(id));
          deck.receive({ ...message, type: 'cards', cards: asked.map((it) => cardOf(it)) });
        } else if (message.type === 'rule') {
          const { id, verdict, undo } = message.params;
          const given = verdicts.get(id) ?? [];
          if (!fault) verdicts.set(id, undo ? given.slice(0, -1) : [...given, verdict]);
          deck.receive({ type: 'ruled', ticket: message.ticket, fault });
        }
      }
    },
  };
  server.push();
  server.answer();
  const rule = (ruling: Ruling) => {
    deck.drawn(0);
    deck.rule(ruling, GLANCE_MS);
  };
  const shown = () => (deck.hand.kind === 'card' ? deck.hand.item.id : deck.hand.kind);
  const rulings = () => inbox.flatMap((each) => (each.type === 'rule' ? each.params : []));
  return { deck, server, rule, shown, rulings };
}

test('the next card is there before the server has answered', () => {
  const { deck, rule, shown, rulings } = dealt(50);
  deck.setNote(' pooled on purpose ');
  for (const ruling of ['disagree', 'agree', 'unclear'] as const) rule(ruling);
  expect(shown()).toBe('3');
  expect(rulings().map(({ id, verdict, note }) => [id, verdict, note])).toEqual([
    ['0', 'disagree', 'pooled on purpose'],
    ['1', 'agree', undefined],
    ['2', 'unclear', undefined],
  ]);
});

test('a key from before its card was on screen is refused, and says so', () => {
  const { deck, shown, rulings } = dealt(3);
  deck.rule('agree', 5000);
  deck.drawn(6000);
  deck.rule('agree', 6000 + GLANCE_MS - 1);
  expect([shown(), deck.outcome?.kind, rulings()]).toEqual(['0', 'refused', []]);
  deck.rule('agree', 6000 + GLANCE_MS);
  deck.rule('agree', 9000);
  expect([shown(), rulings().length]).toEqual(['1', 1]);
});

test('news from the server never swaps the card in hand', () => {
  const { deck, server, rule, shown, rulings } = dealt(3);
  const update = (items: QueueItem[]) => {
    server.items = items;
    server.push();
    server.answer();
  };
  update([item('new'), ...server.items]);
  expect(deck.hand).toMatchObject({ item: { id: '0' } });
  update([item('new'), item(0, { evidence: 'other' })]);
  rule('agree');
  expect([deck.hand, rulings()]).toMatchObject([{ outdated: 'changed' }, []]);
  deck.skip();
  expect(deck.hand).toMatchObject({ kind: 'card', card: { item: { evidence: 'other' } } });
  update([item('new')]);
  expect(deck.hand).toMatchObject({ outdated: 'gone' });
  deck.skip();
  expect(shown()).toBe('new');
});

test('a verdict that was not saved is reported, and its card comes back with its note', () => {
  const { deck, server, rule, shown } = dealt(3);
  deck.setNote('keep me');
  rule('agree');
  server.answer('The disk is full.');
  expect([shown(), deck.faults[0]?.fault, deck.steps]).toEqual(['1', 'The disk is full.', []]);
  rule('agree');
  expect([shown(), deck.note]).toEqual(['0', 'keep me']);
});

test('skipped cards wait for another round, and a dismissal can be restored', () => {
  const { deck, server, rule, shown, rulings } = dealt(2);
  deck.skip();
  rule('disagree');
  expect([shown(), deck.skipped]).toEqual(['none', 1]);
  server.answer();
  deck.setFilter({ show: 'dismissed' });
  deck.withdraw();
  expect(rulings()).toMatchObject([{ id: '1', verdict: 'disagree', undo: true, all: true }]);
  deck.setFilter({});
  expect(deck.left.map(({ id }) => id)).toEqual(['0', '1']);
});

test('however keys and answers interleave, the store ends as the person saw it', () => {
  const moves = ['agree', 'disagree', 'skip', 'undo', 'answer', 'push'] as const;
  const played = fc.array(fc.constantFrom(...moves), { maxLength: 60, size: 'max' });
  fc.assert(
    fc.property(played, (all) => {
      const { deck, server, rule, shown } = dealt(14);
      const meant: [string, Ruling | undefined][] = [];
      for (const move of all) {
        const { hand } = deck;
        if (move === 'answer' || move === 'push') server[move]();
        else if (move === 'undo') {
          deck.undo();
          const [id] = meant.pop() ?? [];
          if (id !== undefined) expect(deck.hand).toMatchObject({ item: { id } });
        } else if (move === 'skip') {
          if (hand.kind !== 'none') meant.push([hand.item.id, undefined]);
          deck.skip();
        } else {
          if (hand.kind === 'card') meant.push([shown(), move]);
          rule(move);
        }
      }
      server.answer();
      const stored = [...server.verdicts].flatMap(([id, given]) => given.map((it) => [id, it]));
      expect(stored.sort()).toEqual(meant.filter(([, ruling]) => ruling).sort());
    }),
    { seed: 7, numRuns: 200 },
  );
});
