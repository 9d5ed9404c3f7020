import { definePractice } from './practice';

const MISFIT =
  'Where over half of a layer of five or more models breaks it, one finding says that the ' +
  'configuration does not fit.';

export const modelNameBreaksConvention = definePractice({
  name: 'model_name_breaks_convention',
  class: 'recommend',
  summary: "A model's name lacks the prefix of its layer.",
  why:
    'In the warehouse there are no folders, so the prefix is all that says whether a table is ' +
    'meant to be queried. Rename the model, or list your prefixes in a var such as `marts_prefixes`.',
  quiet: `The model is a time spine. ${MISFIT}`,
});

export const fileInUnexpectedDirectory = definePractice({
  name: 'file_in_unexpected_directory',
  class: 'recommend',
  summary: "A model, a source or a model's tests are not in the folder where they are looked for.",
  why:
    'Configs and selectors go by folder, so a stray file misses them. A model belongs under its ' +
    "layer's folder, a staging model and a source in a folder named for the source, and tests " +
    'beside their model.',
  quiet: `The model is under no layer's folder. ${MISFIT}`,
});

export const sourceFreshnessUndeclared = definePractice({
  name: 'source_freshness_undeclared',
  class: 'recommend',
  summary: 'A source has no freshness threshold.',
  why:
    'When its loader stops, every model still builds and every test still passes, on old rows. ' +
    'Give the source or the table a `warn_after` or an `error_after`.',
  quiet: 'The table inherits a threshold, or its config cannot be worked out.',
});

export const publicModelWithoutContract = definePractice({
  name: 'public_model_without_contract',
  class: 'recommend',
  summary: 'A public model has no enforced contract.',
  why:
    'Other projects may read it, and nothing stops an edit from dropping or retyping a column. ' +
    'Set `contract: { enforced: true }` and list its columns with their types.',
  quiet: 'In `check` and the editor, `published_without_contract` already reports the model.',
});
