/** What a command's `--help` ends with. Empty for one that has none here. */
export function examplesOf(command: string): string {
  const examples = Object.entries(EXAMPLES[command] ?? {});
  if (examples.length === 0) return '';
  const lines = examples.flatMap(([rest, purpose]) => [
    `  # ${purpose}`,
    `  grainline ${command} ${rest}`.trimEnd(),
  ]);
  return ['', 'Examples:', ...lines].join('\n');
}

/** For each command, what follows its name, and what that is for. */
const EXAMPLES: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  onboard: {
    '': 'A first look at the project in this folder',
    'transform --dialect snowflake': 'One in a subfolder, whose dialect nothing names',
  },
  inventory: {
    '--select orders': 'What one row of a model is, and where its columns come from',
    '--html inventory.html': 'A page to browse, with the lineage drawn',
  },
  check: {
    '--select orders+': 'The findings in a model and all that reads it',
    '--baseline origin/main... --fail-on warning': 'In CI: fail on what this branch brought',
    '--select orders --witness': 'Show each finding going wrong on a handful of rows',
  },
  conventions: {
    '': "The checks of the project's dbt-bouncer.yml, each with its outcome",
    '--config-file ci/strict.toml --select orders': 'Another configuration, on one model',
  },
  practices: {
    '': 'The furthest-reaching findings of each class, and the totals',
    '--only no_primary_key_test': 'Each untested model, and the columns to test',
    '--select staging --all': 'Everything in one folder',
    '--fail-on warning': 'Fail a build on the enforce class',
  },
  trace: { 'orders.amount': 'Where a column comes from, and where it goes' },
  tests: { '--select path:models/marts': 'The tests that one folder lacks' },
  render: {
    '--select orders': "One model's SQL",
    '--target prod --out rendered': 'Every model, as it is built in production',
  },
  'unit-tests': {
    '--finding join_fanout': 'Print a unit test for each finding of one rule',
    '--select orders --write': "Add one model's to its YAML file",
  },
  diff: {
    '': 'What is not yet committed',
    '--baseline origin/main... --fail-on major': 'Fail a branch that breaks a contract',
    '--baseline origin/main... --format markdown': 'A comment for its pull request',
  },
  watch: { '--baseline HEAD': 'Begin with what is not yet committed, then follow each save' },
  'version-check': {
    '--baseline origin/main...': 'The versions that this branch owes',
    '--baseline origin/main... --bump --write': 'Raise them',
  },
  'version-stamps': { '--recommend': 'The line that each model needs' },
  backtest: { '--range v1.0..main --max-commits 200': 'What would have been caught since a tag' },
  judge: {
    '--print-state --select orders': 'See what would be sent, and its cost',
    'description_drift --max-spend 0.50': 'Ask one family, for at most 50 cents',
  },
  review: {
    '--rule join_fanout': "Go through one rule's findings",
    '--list --show dismissed': 'What the team has dismissed',
  },
  concepts: { '': 'After `grainline judge same_concept`' },
  probe: {
    '--dry-run': 'See what would be counted',
    '--key order_items:order_id,line_no': 'Count whether these columns are a key',
  },
  feeds: { '--dry-run': 'See what would be counted', '--emit': 'Print the SQL, to run by hand' },
  adjudicate: { '--rows 10': 'After `dbt test --store-failures`: ten rows of each failed test' },
  drift: { 'may.csv june.csv --model raw_orders': 'Compare two deliveries of a table' },
  'drift-profile': { 'may.csv --out may.json': 'Keep a profile in place of the rows' },
  assertions: { '--out assertions': 'Write the scripts to a folder' },
  history: { '--last 3 --fail-on error': 'The latest three runs; fail if the last had an error' },
  export: { '': 'Write the seeds to seeds/grainline' },
  init: { '--dialect snowflake': 'Write grainline.yml for a Snowflake project' },
  config: { '--target prod': 'The settings in force for one target' },
  explain: { '': 'List the rules', join_fanout: 'One rule, with a model that breaks it' },
  lsp: { '--stdio': "The command to give in an editor's settings" },
  mcp: { transform: "The command to give in an agent's settings, for a project in a subfolder" },
  skill: { claude: 'Write it for Claude Code', 'codex --print': 'Read it first' },
};
