import { createRequire } from 'node:module';
import { Ajv } from 'ajv';
import type { Log } from 'sarif';
import { expect, test } from 'vitest';
import { folderWith, grainline, refused } from './run';
import { BUGGY, RULE, SHOP } from './shop';

/** A project below the top of a checkout, with a finding, two silenced ones and an unread model. */
function checkout(): string {
  const project = {
    ...SHOP,
    'models/a b, 100%/open.sql': BUGGY,
    'models/quiet.sql': `-- known -- noqa: disable=GRAINLINE_${RULE}\n${BUGGY}`,
    'models/waived.sql': BUGGY,
    'models/broken.sql': "{{ exceptions.raise_compiler_error('{0} [a](1)\\n::error::forged') }}",
    'grainline.yml': `waivers: [{ model: waived, rule: ${RULE}, reason: agreed }]`,
  };
  const files = Object.entries(project).map(([name, text]) => [`dbt/${name}`, text] as const);
  return folderWith({ '.git/HEAD': 'ref: refs/heads/main\n', ...Object.fromEntries(files) });
}

function schemaErrors(log: Log) {
  const official = '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json';
  // It is a draft 4 schema, which differs from Ajv's draft 7 only in how it names itself.
  const schema = { ...createRequire(import.meta.url)(official), $schema: undefined };
  const ajv = new Ajv({ strict: false, validateFormats: false, unicodeRegExp: false });
  const validate = ajv.removeKeyword('id').compile(schema);
  return validate(log) ? [] : validate.errors;
}

test('SARIF is valid, and has findings, suppressions and gaps', async () => {
  const { code, out } = await grainline(checkout(), 'check dbt --format sarif');
  const log = JSON.parse(out) as Log;
  expect(code).toBe(1);
  expect(schemaErrors(log)).toEqual([]);
  expect(schemaErrors({ ...log, runs: [{ tool: { driver: {} } }] } as Log)).not.toEqual([]);

  const [run] = log.runs;
  const results = run?.results?.filter(({ ruleId }) => ruleId === RULE) ?? [];
  expect(results.map(({ suppressions }) => suppressions)).toEqual([
    [],
    [{ kind: 'inSource', justification: 'known' }],
    [{ kind: 'external', justification: 'agreed' }],
  ]);
  const artifactLocation = { uri: 'dbt/models/a%20b%2C%20100%25/open.sql' };
  expect(results[0]).toMatchObject({
    level: 'error',
    partialFingerprints: { 'grainline/v1': expect.stringMatching(/^[\da-f]{12}$/) },
    locations: [
      { physicalLocation: { artifactLocation, region: { startLine: 5, startColumn: 7 } } },
    ],
    relatedLocations: [{ physicalLocation: { artifactLocation, region: { startLine: 3 } } }],
  });
  expect(run?.tool.driver.rules?.[results[0]?.ruleIndex ?? -1]).toMatchObject({
    id: RULE,
    help: { markdown: expect.stringContaining('## Example') },
  });
  expect(run?.invocations?.[0]?.toolExecutionNotifications).toMatchObject([
    { level: 'warning', message: { text: expect.stringContaining('{{0}} \\[a\\](1)') } },
  ]);
});

test("GitHub annotations keep users' text out of the commands", async () => {
  const { out } = await grainline(checkout(), 'check dbt --format github');
  const lines = out.split('\n');
  expect(lines.filter((line) => line.startsWith('::error'))).toEqual([
    expect.stringMatching(
      /^::error file=dbt\/models\/a b%2C 100%25\/open\.sql,line=5,endLine=5,col=7,endColumn=\d+,title=where_\w+::Rows of .*%0A.*open\.sql:3: /,
    ),
  ]);
  expect(lines).toContainEqual(expect.stringMatching(/^::notice file=dbt\/models\/broken.*forged/));
});

test('--min-coverage fails a run that read too little', async () => {
  const root = folderWith({ ...SHOP, 'models/broken.sql': 'select from where' });
  expect(await grainline(root, 'check --no-fail --min-coverage 75%')).toMatchObject({ code: 0 });
  expect(await grainline(root, 'check --no-fail --min-coverage 75.5')).toMatchObject({
    code: 1,
    err: expect.stringContaining('3 of 4 models'),
  });
  await refused(grainline(root, 'check --min-coverage 101'), 'from 0 to 100');
});
