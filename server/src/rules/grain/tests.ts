import type { Site } from '../../facts/evidence';
import type { Assertion } from '../../project/node';
import type { RuleContext } from '../rule';

export type Test<Kind extends Assertion['kind']> = Assertion & { kind: Kind; site: Site };

/** The model's tests of one kind. They are about all branches, so only the first one has any. */
export function testsOf<Kind extends Assertion['kind']>(
  { branch, node, properties }: RuleContext,
  kind: Kind,
): Test<Kind>[] {
  if (branch !== 'full') return [];
  return properties.assertions
    .filter((each): each is Assertion & { kind: Kind } => each.kind === kind && each.by === 'test')
    .map((test) => ({ ...test, site: { node: node.id, kind: 'yaml', at: test.at } }));
}

/** A properties file with one test on one column of the example model. */
export function exampleTest(column: string, test: string): Record<string, string> {
  return {
    'models/example.yml': `models:
  - name: example
    columns:
      - name: ${column}
        data_tests: [${test}]
`,
  };
}
