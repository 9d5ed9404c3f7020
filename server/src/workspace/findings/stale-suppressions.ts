import type { Node, NodeId } from '../../project/node';
import { RULE_TEXTS } from '../../rules/catalogue';
import { isConvention } from '../../../../shared/src/convention-names';
import {
  codeOf,
  namesRule,
  ownRuleIn,
  removingCode,
  silencer,
  type Directive,
} from '../../rules/noqa';
import type { RuleText } from '../../rules/rule';
import { expiredWaiver, unusedSuppression } from '../../rules/suppression/theme';
import type { Edit } from '../../text/edit';
import { didYouMean } from '../../text/nearest';
import type { Place } from '../../text/span';
import type { Analysis } from '../analysis';
import { hasSql } from '../model';
import type { Raised } from './raised';
import { hasExpired, removingWaiver, settingsFileOf } from './waivers';

/** What is needed to tell whether a suppression still does anything. */
export interface Audit {
  readonly analysis: Analysis;
  /** The rules' findings, silenced or not. */
  found(id: NodeId, rule: string): readonly { readonly rule: string; readonly place: Place }[];
  ran(rule: string, node: Node): boolean;
  directivesInYaml(file: string): readonly Directive[];
}

/** A YAML file or a waiver can speak for several nodes; the first of them answers for it. */
export function staleSuppressions(node: Node, audit: Audit): Raised[] {
  const { analysis } = audit;
  const { project } = analysis;
  const yaml = project.properties(node.id).at?.file;
  const inYaml = yaml === undefined ? [] : audit.directivesInYaml(yaml);
  const described = yaml && inYaml.length > 0 ? project.describedIn(yaml).filter(isChecked) : [];
  const inSql = node.language === 'sql' ? analysis.digest(node.id).directives : [];
  return [
    ...staleCodes(node.file, inSql, [node], audit),
    ...(yaml && described[0]?.id === node.id ? staleCodes(yaml, inYaml, described, audit) : []),
    ...staleWaivers(node, audit),
  ];
}

function* staleCodes(
  file: string,
  directives: readonly Directive[],
  nodes: readonly Node[],
  audit: Audit,
): Generator<Raised> {
  if (directives.length === 0) return;
  const lines = audit.analysis.lines(file);
  const lineAt = (offset: number) => lines.lineAt(offset);
  for (const directive of directives) {
    // One that another makes redundant still counts as used, so that neither is removed for both.
    const alone = directives.filter((each) => each === directive || each.action === 'enable');
    for (const code of directive.codes) {
      const rule = ownRuleIn(code.text);
      if (rule === undefined || isConvention(rule)) continue;
      const known = RULE_TEXTS.some(({ name }) => name === rule);
      const found = nodes
        .flatMap(({ id }) => audit.found(id, rule))
        .filter(({ place }) => place.file === file);
      const silences = ({ place, ...each }: (typeof found)[number]) =>
        each.rule === rule &&
        silencer(alone, { rule, first: lineAt(place.start), last: lineAt(place.end) }, lineAt);
      if (known && (directive.action === 'enable' || !canTell(rule, nodes, audit))) continue;
      if (found.some(silences)) continue;
      const closing = alone.find(
        (each) =>
          directive.action === 'disable' &&
          each.span.start > directive.span.start &&
          each.codes.some(({ text }) => namesRule(text, rule)),
      );
      const codes = RULE_TEXTS.map(({ name }) => codeOf(name));
      yield raised(unusedSuppression, {
        at: { file, start: code.start, end: code.end },
        about: ['noqa', rule],
        message: known
          ? `\`${code.text}\` silences nothing here.`
          : `\`${code.text}\` names no rule, so it silences nothing.${didYouMean(code.text, codes)}`,
        title: `Remove ${code.text}`,
        edits: [directive, ...(closing ? [closing] : [])].map((each) =>
          removingCode(each, rule, lines),
        ),
      });
    }
  }
}

function* staleWaivers(node: Node, audit: Audit): Generator<Raised> {
  const { analysis } = audit;
  const { project } = analysis;
  const file = settingsFileOf(project);
  for (const [index, waiver] of project.settings().waivers.entries()) {
    const { rule, model, until = '' } = waiver;
    const nodes = project.nodesNamed(model).filter(isChecked);
    if (nodes[0]?.id !== node.id) continue;
    const expired = hasExpired(waiver, analysis.options.now);
    const used = nodes.some(({ id }) => audit.found(id, rule).some((each) => each.rule === rule));
    if (!expired && (used || !canTell(rule, nodes, audit))) continue;
    const at = project.locate({ file, path: ['waivers', index] });
    const edit = removingWaiver(analysis.lines(file), index);
    if (!at) continue;
    const subject = `The waiver of \`${rule}\` for \`${model}\``;
    yield raised(expired ? expiredWaiver : unusedSuppression, {
      at,
      about: ['waiver', rule],
      message: expired ? `${subject} ended on ${until}.` : `${subject} silences nothing.`,
      title: 'Remove this waiver',
      edits: edit ? [edit] : [],
    });
  }
}

/** A finding may only be hidden by something that could not be read. */
function canTell(rule: string, nodes: readonly Node[], audit: Audit): boolean {
  const { analysis } = audit;
  const { project } = analysis;
  const isRead = (id: NodeId) => {
    const node = project.node(id);
    return !node || !hasSql(node) || analysis.digest(id).status === 'read';
  };
  return (
    nodes.some((node) => audit.ran(rule, node)) &&
    nodes.every(({ id }) => [id, ...project.parents(id)].every(isRead))
  );
}

function isChecked(node: Node): boolean {
  return node.own && hasSql(node);
}

interface Stale extends Pick<Raised, 'about' | 'message'> {
  readonly at: Place;
  readonly title: string;
  readonly edits: readonly Edit[];
}

function raised({ name }: RuleText, { title, edits, ...stale }: Stale): Raised {
  const fixes = edits.length > 0 ? [{ title, file: stale.at.file, edits }] : [];
  return { ...stale, rule: name, severity: 'info', related: [], evidence: stale.message, fixes };
}
