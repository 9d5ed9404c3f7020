import { definePractice } from './practice';

export const modelHasManyLeafChildren = definePractice({
  name: 'model_has_many_leaf_children',
  class: 'adjudicate',
  summary: 'A model is read by many models that no other model reads.',
  why:
    'They may repeat logic that belongs in the parent, or be slices that a reporting tool could ' +
    'make. A core table with a model for each report is a fair exception.',
  quiet: 'It has fewer such children than `models_fanout_threshold`, which is 3.',
});

export const sourceReadDirectlyByManyModels = definePractice({
  name: 'source_read_directly_by_many_models',
  class: 'adjudicate',
  summary: 'More than one model reads a source.',
  why:
    'Each cleans it in its own way, and they drift apart. Read it in one staging model. A table ' +
    'that holds several kinds of record, with a model for each, is a fair exception.',
  quiet: 'The other readers are snapshots, tests or exposures.',
});

export const rejoinsAnUpstreamConcept = definePractice({
  name: 'rejoins_an_upstream_concept',
  class: 'adjudicate',
  summary: 'A model reads both a parent and a model that is made from it for this model alone.',
  why:
    'The model in between is not reused and lets nothing run in parallel, so it could be a CTE. ' +
    'A costly or separately tested step is a fair exception.',
  quiet: 'Another model or a snapshot reads the one in between.',
});

export const tooManyJoins = definePractice({
  name: 'too_many_joins',
  class: 'adjudicate',
  summary: 'A model has many direct parents.',
  why:
    'It is hard to read, and hard to tell which parent lost or repeated a row. Combine related ' +
    'parents in intermediate models. A union of many like tables is a fair exception.',
  quiet: 'It has fewer parents than `too_many_joins_threshold`, which is 7.',
});

export const modelRefsNothing = definePractice({
  name: 'model_refs_nothing',
  class: 'adjudicate',
  summary: 'A model has no `ref` and no `source`.',
  why:
    'If it reads a table in some other way, dbt cannot order the build or show its lineage. A ' +
    'calendar or a list of constants is a fair exception.',
  quiet:
    'It is a time spine; a macro that cannot be evaluated may hold a ref; or ' +
    '`hard_coded_reference` already reports the model.',
  example: {
    bad: `select 'placed' as status`,
    good: `select distinct status from {{ ref('orders') }}`,
  },
});

export const stagingReadsStaging = definePractice({
  name: 'staging_reads_staging',
  class: 'adjudicate',
  summary: 'A staging model reads another staging model.',
  why:
    'Either the parent is a base model or the child is an intermediate one, and the name misleads. ' +
    'A staging model that stacks several like ones is a fair exception.',
  quiet: 'The parent is in the `base` layer.',
});

export const exposureRestsOnViews = definePractice({
  name: 'exposure_rests_on_views',
  class: 'adjudicate',
  summary: 'An exposure depends on a view, an ephemeral model or a source.',
  why:
    'Each query from outside then does the work again, or reads raw rows. Make the parent a table ' +
    'or an incremental model. A thin view over a table is a fair exception.',
  quiet: "A parent's config cannot be worked out.",
});
