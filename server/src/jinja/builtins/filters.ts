import type { Builtin } from './builtin';
import { NUMBER_FILTERS } from './number-filters';
import { SEQUENCE_FILTERS } from './sequence-filters';
import { TEXT_FILTERS } from './text-filters';

/** Jinja's own filters. Those that give a generator in Jinja give a list here. */
export const FILTERS: ReadonlyMap<string, Builtin> = new Map([
  ...TEXT_FILTERS,
  ...NUMBER_FILTERS,
  ...SEQUENCE_FILTERS,
]);
