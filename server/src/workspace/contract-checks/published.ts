import { quoted } from '../../facts/evidence';
import { asText } from '../../project/data';
import type { Node } from '../../project/node';
import { needsPublication } from '../../rules/catalogue';
import { publishedWithoutContract } from '../../rules/contracts/published-without-contract';
import type { Analysis } from '../analysis';
import { hasSql } from '../model';
import type { Raised } from '../findings/raised';
import { cited, Publication } from './publication';

/** What is wrong with a model only because it is published. */
export function publishedFaults(node: Node, analysis: Analysis): Raised[] {
  const outlets = node.kind === 'model' ? Publication.of(analysis).outlets(node) : [];
  const [first] = outlets;
  if (!first) return [];
  const held = hasSql(node) ? analysis.digest(node.id).raised : [];
  const raised = held
    .filter(({ rule }) => needsPublication(rule))
    .map((each) => ({
      ...each,
      message: `${each.message} It is published: ${first.message}.`,
      related: [...each.related, ...cited(outlets)],
    }));
  const gap = contractGap(node, analysis);
  if (!gap) return raised;
  const entry = analysis.project.properties(node.id).at;
  const name = entry && { ...entry, path: [...entry.path, node.version ? 'v' : 'name'] };
  return [
    ...raised,
    {
      rule: publishedWithoutContract.name,
      severity: 'info',
      at:
        gap.key === undefined && name
          ? { node: node.id, kind: 'yaml', at: name }
          : { node: node.id, kind: 'config', key: gap.key ?? 'access' },
      about: [],
      message: `${quoted(node.label)} is published (${first.message}), but ${gap.says}.`,
      related: cited(outlets),
      evidence: gap.says,
    },
  ];
}

/** Those of dbt's own that skip the check. Whether a project's own does is not known. */
const UNCHECKED = ['ephemeral', 'materialized_view'];
const KEEPS_CONTRACT = ['fail', 'append_new_columns'];

function contractGap(node: Node, analysis: Analysis): { says: string; key?: string } | undefined {
  const publication = Publication.of(analysis);
  if (!publication.isEnforced(node.id)) {
    if (publication.promises(node.id).length > 0) return undefined;
    return { says: 'it has no enforced contract, so its columns can change unannounced' };
  }
  const config = analysis.project.config(node.id);
  const materialized = asText(config.materialized) ?? '';
  if (node.language === 'python')
    return { says: 'dbt cannot enforce a contract on a Python model', key: 'contract' };
  if (UNCHECKED.includes(materialized)) {
    const says = `dbt cannot enforce a contract on the materialization ${quoted(materialized)}`;
    return { says, key: 'materialized' };
  }
  const policy = asText(config.on_schema_change);
  if (materialized !== 'incremental' || KEEPS_CONTRACT.includes(policy ?? '')) return undefined;
  return {
    says: `with \`on_schema_change\` at ${quoted(policy ?? 'ignore')} its table can drift from its contract. Use \`fail\` or \`append_new_columns\``,
    key: policy === undefined ? 'materialized' : 'on_schema_change',
  };
}
