import type { Card, QueueItem } from '../../../../shared/src/review';

type Entry = { readonly card: Card } | { readonly fault: string };

/** The cards of the items that are on screen or next, so that no verdict waits for the server. */
export class CardCache {
  private readonly entries = new Map<string, Entry>();
  private readonly asked = new Set<string>();
  /** Entries from before the last queue: their lines, reach or verdict may have moved on. */
  private readonly suspect = new Set<string>();

  constructor(private readonly ask: (ids: string[]) => void) {}

  get(id: string): Entry | undefined {
    return this.entries.get(id);
  }

  /** Fetches what is missing of `items`, and forgets all others. */
  hold(items: readonly QueueItem[]): void {
    const ids = new Set(items.map(({ id }) => id));
    for (const id of this.entries.keys()) if (!ids.has(id)) this.entries.delete(id);
    const wanted = [...ids].filter(
      (id) => !this.asked.has(id) && (this.suspect.delete(id) || !this.entries.has(id)),
    );
    for (const id of wanted) this.asked.add(id);
    if (wanted.length > 0) this.ask(wanted);
  }

  doubt(): void {
    this.suspect.clear();
    for (const id of [...this.entries.keys(), ...this.asked]) this.suspect.add(id);
  }

  receive(ids: readonly string[], cards: readonly Card[], fault: string | undefined): void {
    for (const id of ids) {
      this.asked.delete(id);
      const card = cards.find(({ item }) => item.id === id);
      this.entries.set(id, card ? { card } : { fault: fault ?? 'It is no longer in the project.' });
    }
  }
}
