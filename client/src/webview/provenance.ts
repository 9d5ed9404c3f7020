import type { Provenance } from '../../../shared/src/protocol';

export const PROVENANCE: Readonly<Record<Provenance, { label: string; meaning: string }>> = {
  constant: { label: 'constant', meaning: 'The same value in every row.' },
  defaulted: { label: 'defaulted', meaning: 'A default stands in where the value is NULL.' },
  ranked: { label: 'ranked', meaning: 'Depends on the order of rows in a window.' },
  aggregated: { label: 'aggregated', meaning: 'Combined from several rows.' },
  computed: { label: 'computed', meaning: 'Worked out from other values.' },
  carried: { label: 'carried', meaning: 'Unchanged from a parent model.' },
  from_source: { label: 'from source', meaning: 'Unchanged from a source or seed.' },
};
