import { useEffect, useState } from 'preact/hooks';
import type { ShownWitness, WitnessParams } from '../../../../shared/src/witness-requests';
import { listen, send } from '../channel';

export type Search =
  | { readonly kind: 'idle' }
  | { readonly kind: 'seeking'; readonly ticket: number }
  | { readonly kind: 'shown'; readonly shown: ShownWitness }
  | { readonly kind: 'failed'; readonly fault: string };

let tickets = 0;

/** One search for a witness. It is cancelled when whatever asked for it leaves the page. */
export function useWitness(params: WitnessParams, atOnce = false) {
  const seeking = (): Search => ({ kind: 'seeking', ticket: ++tickets });
  const [search, setSearch] = useState<Search>(() => (atOnce ? seeking() : { kind: 'idle' }));
  useEffect(() => {
    if (search.kind !== 'seeking') return undefined;
    const { ticket } = search;
    let answered = false;
    const stop = listen((message) => {
      if (message.type !== 'witnessed' || message.ticket !== ticket) return;
      answered = true;
      const { shown, fault = '' } = message;
      setSearch(shown ? { kind: 'shown', shown } : { kind: 'failed', fault });
    });
    send({ type: 'seekWitness', ticket, params });
    return () => {
      stop();
      if (!answered) send({ type: 'cancelWitness', ticket });
    };
  }, [search]);
  /** Starts it, cancels it, or puts its answer away. */
  const toggle = () => setSearch(({ kind }) => (kind === 'idle' ? seeking() : { kind: 'idle' }));
  return { search, toggle };
}
