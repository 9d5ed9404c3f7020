import { definePractice } from './practice';

export const noPrimaryKeyTest = definePractice({
  name: 'no_primary_key_test',
  class: 'unclassed',
  summary: 'No test holds a model to its grain.',
  why:
    'A join that starts to repeat rows then goes unnoticed. Test one column as `unique` and ' +
    '`not_null`, or several with `dbt_utils.unique_combination_of_columns`. The finding names the ' +
    'columns where the SQL or the config shows them.',
  quiet:
    'The model has one of the sets of tests in `primary_key_test_macros`, or a `unique` test on a ' +
    'column with a `not_null` constraint.',
});

export const sourceIsNeverUsed = definePractice({
  name: 'source_is_never_used',
  class: 'unclassed',
  summary: 'No model, snapshot or exposure reads a source.',
  why: 'It is still tested, checked for freshness and shown in the docs. Stage it, or remove it.',
  quiet: 'A template that cannot be evaluated may read it.',
});

export const modelHasNoDescription = definePractice({
  name: 'model_has_no_description',
  class: 'unclassed',
  summary: 'A model has no description, or a public one has columns without.',
  why: 'Its readers must work out from the SQL what a row is and what is left out.',
  quiet: 'A YAML file that may describe it cannot be read.',
});

export const sourceHasNoDescription = definePractice({
  name: 'source_has_no_description',
  class: 'unclassed',
  summary: 'A source, or one of its tables, has no description.',
  why: 'It has no SQL, so nothing else in the project says what loads it or what it holds.',
  quiet: 'The description cannot be worked out.',
});
