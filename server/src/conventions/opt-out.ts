import { asTexts, dig } from '../project/data';
import type { Resource } from '../project/resources/resource';
import { readYaml } from '../project/yaml-data';
import { isConvention } from '../../../shared/src/convention-names';
import { applied, type FileFix } from '../text/edit';
import type { Finding, Findings } from '../workspace/findings/findings';
import { keeps } from '../workspace/edits/properties-file';
import { appendToList, setValue } from '../workspace/edits/yaml-edits';
import type { Check } from './check';

const SKIPPED = ['dbt-bouncer', 'skip_checks'];

export function optsOut({ meta }: Resource, { name, code }: Check): boolean {
  return asTexts(dig(meta, ...SKIPPED)).some((each) => each === name || each === code);
}

/** Lists the check in the resource's YAML entry. Unlike a `noqa`, dbt-bouncer heeds that too. */
export function optingOut(finding: Finding, findings: Findings): FileFix | undefined {
  const { rule, node } = finding;
  const { host, project, lines } = findings.analysis;
  const resource = isConvention(rule) ? project.resources.get(node.id) : undefined;
  if (!resource?.at) return undefined;
  const { file, path: entry } = resource.at;
  const { data } = readYaml(file, host);
  // dbt refuses an entry that has `meta` in both places.
  const meta = dig(data, ...entry, 'meta') === undefined ? ['config', 'meta'] : ['meta'];
  const path = [...entry, ...meta, ...SKIPPED];
  const { text } = lines(file);
  // The entry's list replaces an inherited one.
  const inherited = asTexts(dig(resource.meta, ...SKIPPED));
  const edit =
    dig(data, ...path) === undefined
      ? setValue(text, path, [...inherited, rule])
      : appendToList(text, path, rule);
  if (!edit) return undefined;
  const works = host.trying(
    file,
    applied(text, [edit]),
    () =>
      keeps(readYaml(file, host).data, data) &&
      findings.about(finding).every((each) => each.rule !== rule),
  );
  const title = `Exempt ${node.label} from ${rule}, in dbt-bouncer too`;
  return works ? { title, file, edits: [edit] } : undefined;
}
