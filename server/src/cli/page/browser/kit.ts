import type { Catalogue } from './catalogue';
import type { Elements } from './elements';
import type { Box, Pictures } from './picture';

/** What the views are built with. */
export interface Kit extends Elements, Pictures {
  readonly catalogue: Catalogue;
  /** Also for a source, a seed, or a model that the page leaves out. */
  readonly boxOfModel: (name: string) => Box;
}
