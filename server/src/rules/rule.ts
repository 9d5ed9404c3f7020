import { attached } from '../facts/attached';
import type { Site, Step } from '../facts/evidence';
import type { Parent, PlanFacts, Summary } from '../facts/facts';
import type { Storage } from '../facts/storage';
import type { Plan, Relation } from '../plan/plan';
import type { DataMap, Node, NodeId, Properties } from '../project/node';
import type { Engine } from '../project/project';
import type { BranchName } from '../project/rendering';
import type { DialectName } from '../sql/dialects';
import type { Span } from '../text/span';

export type Severity = 'error' | 'warning' | 'info';

/** A rule's text, written once for its page, `grainline explain`, SARIF and the editor. */
export interface RuleText {
  readonly name: string;
  readonly severity: Severity | 'off';
  /** One sentence on what it finds. */
  readonly summary: string;
  /** What goes wrong, and how to mend it. */
  readonly why: string;
  /** When it keeps quiet. */
  readonly quiet: string;
}

export interface RuleWithExample extends RuleText {
  readonly example: Example;
}

export interface Rule extends RuleWithExample {
  /** Its reports are held back until the model is found to be published. */
  readonly onlyIfPublished?: true;
  /** One cause gives one finding: a report is dropped if one of these rules has the same cause. */
  readonly yieldsTo?: readonly string[];
  check(context: RuleContext): Iterable<Report>;
}

/** A model of `EXAMPLE_PROJECT`, named `example`: once as the rule finds it, and once mended. */
export interface Example {
  readonly bad: string;
  readonly good: string;
  /** The model as it was, for a rule that compares. */
  readonly baseline?: string;
  /** Other files that both need, by path. */
  readonly files?: Readonly<Record<string, string>>;
  /** The files that the mend changes, beside the model. */
  readonly mendedFiles?: Readonly<Record<string, string>>;
  /** Default: DuckDB. */
  readonly dialect?: DialectName;
}

export function defineRule(rule: Rule): Rule {
  return rule;
}

/** One branch of one model. */
export interface RuleContext {
  readonly node: Node;
  readonly branch: BranchName;
  readonly plan: Plan;
  /** The operators that the result depends on. */
  readonly relations: readonly Relation[];
  readonly facts: PlanFacts;
  /** What this branch's SQL says of its output, without the model's own tests. */
  readonly output: Summary;
  readonly properties: Properties;
  readonly config: DataMap;
  readonly storage: Storage;
  readonly engine: Engine;
  readonly parent: (node: NodeId) => Parent | undefined;
  /** Whether SQL or a seed's header gives all of a node's columns. It is slow to answer. */
  readonly hasDerivedColumns: (node: NodeId) => boolean;
  readonly writing: Writing;
  readonly model: WholeModel;
}

/** For the rules that speak of a model, and not of one branch. */
export interface WholeModel {
  /** The full-refresh branch; then the incremental one, if it differs and could be read. */
  readonly branches: readonly [Branch, ...Branch[]];
  /** What the SQL and the config say of the stored table, without the model's own tests. */
  readonly table: Summary;
  /** Every branch was read, with no hole. */
  readonly complete: boolean;
  /** The keys of its `config()` calls whose values could not be worked out. */
  readonly unknownConfig: readonly string[];
  /** The `flags` of `dbt_project.yml`. */
  readonly flags: DataMap;
}

export interface Branch {
  readonly plan: Plan;
  readonly relations: readonly Relation[];
  readonly facts: PlanFacts;
  readonly summary: Summary;
}

/** How the SQL was written. Spans are offsets of this branch's rendered SQL. */
export interface Writing {
  /** Whether a loop, a macro or a tag wrote any of it. */
  isGenerated(span: Span): boolean;
  /** Whether it is written only under a condition on a name, in the model or a macro it calls. */
  standsUnder(span: Span, name: 'target' | 'var'): boolean;
  /** Whether a var or the target can change which branches and strings a node's SQL has. */
  variesBySetting(node: NodeId): boolean;
}

/** A part of this branch's plan, or a place anywhere in the project. */
export type Subject = { readonly span: Span } | Site;

export interface Report {
  readonly at: Subject;
  /** The consequence, with the user's own names between backticks. */
  readonly message: string;
  /** The names that tell it from the rule's other findings in the model. Its id is made of them. */
  readonly about: readonly string[];
  /** If it differs from the rule's default. */
  readonly severity?: Severity;
  readonly related?: readonly Related[];
  /** The operators or expressions at fault, beside `at`, for `Rule.yieldsTo`. */
  readonly causes?: readonly object[];
  /** The likeliest first. */
  readonly fixes?: readonly Fix[];
}

/** Edits to the rendered SQL. It is offered only where the template can be edited to match. */
export interface Fix {
  readonly title: string;
  readonly edits: readonly FixEdit[];
}

/** Puts new text, and copies of other rendered ranges, in place of a range that may be empty. */
export interface FixEdit {
  readonly span: Span;
  readonly parts: readonly (string | Span)[];
}

export interface Related {
  readonly at: Subject;
  readonly message: string;
}

/** The steps of a proof, as evidence. */
export function evidenceOf(steps: readonly Step[]): Related[] {
  return steps.map(({ says, site }) => ({
    at: site,
    message: says.charAt(0).toUpperCase() + says.slice(1),
  }));
}

export function relationsOf<Kind extends Relation['kind']>(
  { relations }: Pick<RuleContext, 'relations'>,
  kind: Kind,
): readonly Extract<Relation, { kind: Kind }>[] {
  return (relationsByKind(relations).get(kind) ?? []) as Extract<Relation, { kind: Kind }>[];
}

const relationsByKind = attached((relations: readonly Relation[]) => {
  const byKind = new Map<Relation['kind'], Relation[]>();
  for (const relation of relations) {
    const alike = byKind.get(relation.kind);
    if (alike) alike.push(relation);
    else byKind.set(relation.kind, [relation]);
  }
  return byKind;
});
