import { messageOf } from '../../../../shared/src/message-of';
import type { Site } from '../../facts/evidence';
import type { Host } from '../../project/host';
import type { Node, NodeId } from '../../project/node';
import type { Project } from '../../project/project';
import type { BranchName } from '../../project/rendering';
import type { Directive } from '../../rules/noqa';
import type { Fix, Report, Rule, RuleContext, Severity, Subject } from '../../rules/rule';
import { runRules } from '../../rules/run';
import type { Dialect } from '../../sql/dialects';
import { tokenize } from '../../sql/tokenize';
import type { FileFix } from '../../text/edit';
import type { Place } from '../../text/span';
import type { AnalysedBranch, Gap, Parents, ReadModel } from '../model';
import { directivesInSql } from './noqa-comments';
import { writingOf } from './writing';

/** A rule's report, free of the plan. Places in other files are found when they are needed. */
export interface Raised {
  readonly rule: string;
  readonly severity: Severity;
  readonly at: Place | Site;
  readonly message: string;
  readonly about: readonly string[];
  readonly related: readonly { readonly at: Place | Site; readonly message: string }[];
  /** The SQL that it rests on, apart from its spelling. */
  readonly evidence: string;
  readonly fixes?: readonly (RaisedFix | WrittenFix)[] | undefined;
}

/** Edits to a file as it is written. Unless it says so, the rendered SQL must stay the same. */
export interface WrittenFix extends FileFix {
  readonly changesSql?: true;
}

/** A rule's fix, and the branch whose SQL it edits. See `fixesOf` for the template's edits. */
export interface RaisedFix extends Fix {
  readonly branch: BranchName;
}

export interface Checked {
  readonly raised: readonly Raised[];
  readonly directives: readonly Directive[];
  /** A rule that threw. It costs only its own findings on this model. */
  readonly failure?: Gap | undefined;
}

interface Surroundings {
  readonly project: Project;
  readonly parent: Parents;
  readonly host: Host;
  readonly hasDerivedColumns: (id: NodeId) => boolean;
}

/** Runs the rules on each branch of a model. */
export function check(
  node: Node,
  model: ReadModel,
  rules: readonly Rule[],
  { project, parent, host, hasDerivedColumns }: Surroundings,
): Checked {
  const engine = project.engine();
  const shared = {
    node,
    engine,
    parent,
    hasDerivedColumns,
    storage: model.storage,
    properties: project.properties(node.id),
    config: project.config(node.id),
    model: {
      branches: model.branches,
      table: model.own,
      complete: !model.gap,
      unknownConfig: model.branches[0].rendered.calls
        .flatMap((call) => (call.kind === 'config' ? [...call.arguments.keys()] : []))
        .filter((key) => project.config(node.id)[key] === undefined),
      flags: project.flags(),
    },
  };
  const found = new Map<string, { raised: Raised; branches: Set<string> }>();
  let failure: Gap | undefined;
  const fail = (rule: Rule, error: unknown) => {
    failure ??= { reason: `the rule ${rule.name} failed: ${messageOf(error)}` };
  };
  for (const branch of model.branches) {
    const { plan, relations, facts, summary, rendered } = branch;
    const context: RuleContext = {
      ...shared,
      branch: rendered.name,
      plan,
      relations,
      facts,
      output: summary,
      writing: writingOf(node.id, rendered, { project, host }),
    };
    const { reports, failures } = runRules(rules, context);
    for (const { rule, report } of reports) {
      let raised: Raised;
      try {
        raised = raise(rule, report, { node, branch, dialect: engine.dialect });
      } catch (error) {
        fail(rule, error);
        continue;
      }
      // A loop or a macro can write one fault many times, and both branches can have it.
      const identity = `${rule.name} ${JSON.stringify(raised.at)}`;
      const known = found.get(identity) ?? { raised, branches: new Set() };
      found.set(identity, known);
      known.branches.add(rendered.name);
    }
    for (const { rule, error } of failures) fail(rule, error);
  }
  const raised = [...found.values()].map(({ raised: each, branches }) => {
    if (branches.size === model.branches.length || 'kind' in each.at) return each;
    const when = branches.has('full') ? 'On a full refresh' : 'On incremental runs';
    return { ...each, message: `${when}: ${each.message}` };
  });
  const text = project.text(node.id) ?? '';
  return {
    raised,
    directives: directivesInSql(
      text,
      model.branches.map(({ rendered }) => rendered),
      engine.dialect,
    ),
    failure,
  };
}

function raise(
  rule: Rule,
  report: Report,
  { node, branch, dialect }: { node: Node; branch: AnalysedBranch; dialect: Dialect },
): Raised {
  const { rendered, plan } = branch;
  const spanOf = (subject: Subject) => {
    if ('span' in subject) return subject.span;
    if (subject.node !== node.id || !('id' in subject) || subject.branch !== rendered.name)
      return undefined;
    return (subject.kind === 'relation' ? plan.relations : plan.columns)[subject.id]?.span;
  };
  const placeOf = (subject: Subject): Place | Site => {
    const span = spanOf(subject);
    return span ? { file: node.file, ...rendered.map.toSource(span) } : (subject as Site);
  };
  const wordsOf = (subject: Subject): string => {
    const span = spanOf(subject);
    if (!span) return (subject as Site).node;
    return tokenize(rendered.text.slice(span.start, span.end), dialect)
      .map(({ key, text }) => key || text)
      .join(' ');
  };
  const { at, message, about, related = [] } = report;
  return {
    rule: rule.name,
    severity: report.severity ?? (rule.severity === 'off' ? 'warning' : rule.severity),
    at: placeOf(at),
    message,
    about,
    related: related.map((each) => ({ at: placeOf(each.at), message: each.message })),
    evidence: [at, ...related.map((each) => each.at)].map(wordsOf).join('\n'),
    fixes: report.fixes?.map((fix) => ({ ...fix, branch: rendered.name })),
  };
}
