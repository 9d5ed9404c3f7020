import { definePractice } from './practice';

export const stagingReadsDownstream = definePractice({
  name: 'staging_reads_downstream',
  class: 'enforce',
  summary: 'A staging model reads an intermediate model or a mart.',
  why:
    'Readers take a staging model for a cleaned copy of one source, and build on it without ' +
    'knowing that business logic is already in it. Move the model to a later layer, or read the source.',
  quiet: 'Neither a prefix nor a folder puts the parent in the `intermediate` or `marts` layer.',
});

export const readsRawSourceOutsideStaging = definePractice({
  name: 'reads_raw_source_outside_staging',
  class: 'enforce',
  summary: 'A source is read by a later layer, or beside a model or another source.',
  why:
    'The renames, casts and filters of its staging model are skipped or written twice, and a ' +
    'change to the source must be mended in each reader. Give each source a staging or base model, ' +
    'and read that. A model whose only fault is that it reads several sources is classed ' +
    '`adjudicate`, since stacking tables of one shape is a common exception.',
  quiet: 'The model reads one source and no model, and is neither intermediate nor a mart.',
});

export const sourceDeclaredTwice = definePractice({
  name: 'source_declared_twice',
  class: 'enforce',
  summary: 'Several sources name the same table.',
  why:
    "The table's readers, tests and freshness are split between the declarations, so a selector " +
    'or a lineage graph shows only some of them. Keep one.',
  quiet: 'The database, schema or identifier differs, or cannot be worked out.',
});

export const hardCodedReference = definePractice({
  name: 'hard_coded_reference',
  class: 'enforce',
  summary: 'A model names a table without `ref` or `source`.',
  why:
    'dbt does not know of the dependency, so it may build the model first, and every environment ' +
    'reads the same table. Use `ref`, or declare the table as a source.',
  quiet:
    'The name is one unquoted word, such as `dual`; a macro or `this` writes it; or it stands in ' +
    'a comment, in a CTE that nothing reads, or in SQL that cannot be parsed.',
  example: {
    bad: 'select order_id from analytics.orders',
    good: `select order_id from {{ ref('orders') }}`,
  },
});

export const exposureRestsOnPrivateModels = definePractice({
  name: 'exposure_rests_on_private_models',
  class: 'enforce',
  summary: 'An exposure depends on something that is not a public model.',
  why:
    'Nothing tells whoever edits it that a dashboard or an application relies on its shape. Set ' +
    '`access: public` on the model, or put a public model between a source and the exposure.',
  quiet: "A parent's config cannot be worked out.",
});

export const longChainOfViews = definePractice({
  name: 'long_chain_of_views',
  class: 'enforce',
  summary: 'A model rests on a long chain of views and ephemeral models.',
  why:
    'The warehouse compiles and runs the whole chain each time that the model is built or, if it ' +
    'is a view, queried. Make a much-used model in the chain a table.',
  quiet:
    'The chain has at most `chained_views_threshold` models: 5, or 4 on Athena, Trino and ClickHouse.',
});
