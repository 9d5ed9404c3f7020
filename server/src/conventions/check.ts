import type { z } from 'zod';
import type { Named, YamlPath } from '../project/node';
import type { ResourceOf, Resources } from '../project/resources/resource';
import type { Place } from '../text/span';
import type { Analysis } from '../workspace/analysis';

export const CATEGORIES = [
  'manifest_checks',
  'catalog_checks',
  'run_results_checks',
  'info_schema_checks',
] as const;
export type Category = (typeof CATEGORIES)[number];

/** The project as a whole, for the checks that speak of no one resource. */
export interface WholeProject extends Named {
  readonly kind: 'project';
}

/** What a check can be run on, once for each. */
export type Subject = ResourceOf<SubjectKind> | WholeProject;
export type SubjectKind =
  | 'model'
  | 'seed'
  | 'snapshot'
  | 'source'
  | 'macro'
  | 'exposure'
  | 'test'
  | 'unit_test'
  | 'semantic_model';

/** One of dbt-bouncer's checks. Filters, opt-outs, severity and positions are handled outside it. */
export interface Check<
  Kind extends Subject['kind'] = Subject['kind'],
  Parameters extends z.ZodObject = z.ZodObject,
> {
  readonly code: string;
  readonly name: string;
  /** One sentence on what must hold. */
  readonly summary: string;
  readonly on: readonly Kind[];
  /** Its own parameters, under dbt-bouncer's names and with its defaults. */
  readonly parameters: Parameters;
  /**
   * Reads or runs what a memoised step cannot, and keeps the result where `lacks` and `check` find
   * it. It is awaited before each run and after each save, never from within a step. It never rejects.
   */
  load?(parameters: z.output<Parameters>, context: CheckContext, purpose: Purpose): Promise<void>;
  /** Why it can be run on nothing, such as an artifact that is absent. */
  lacks?(context: CheckContext): string | undefined;
  check(
    subject: Extract<Subject, { readonly kind: Kind }>,
    parameters: z.output<Parameters>,
    context: CheckContext,
  ): Iterable<Outcome>;
}

/** For the editor, nothing heavy may be started. */
export type Purpose = 'editor' | 'command';

/** Everything that it gives is memoised, so a check runs again only when what it read changes. */
export interface CheckContext {
  readonly analysis: Analysis;
  readonly resources: Resources;
  /** If `analysis` is a baseline, the project that it is compared with. */
  readonly present?: Analysis | undefined;
  /** The package that is checked. */
  readonly packageName: string;
  /** Where `catalog.json`, `run_results.json` and `info_schema` are looked for. */
  readonly artifactsFolder: string;
}

/** A subject that yields none has passed. */
export type Outcome = Breach | Undecided;

export interface Breach {
  /** What is wrong and what is expected, with the user's names in backticks. */
  readonly message: string;
  /** Default: the subject's name in its YAML entry if `inYaml`, or the start of its definition. */
  readonly at?: Spot | undefined;
  /** The mend belongs in the subject's YAML entry, if it has one. */
  readonly inYaml?: boolean;
  /** The names that tell it from the check's other breaches by this subject, such as a column's. */
  readonly about?: readonly string[];
  readonly related?: readonly { readonly at: Spot; readonly message: string }[];
}

/** A path to a mapping stands for its `name`. One that leads nowhere stands for its nearest parent. */
export type Spot = Place | YamlPath;

/** The check could not be made on this subject. It is listed as not run. */
export interface Undecided {
  readonly undecided: string;
}

export function defineCheck<Kind extends Subject['kind'], Parameters extends z.ZodObject>(
  check: Check<Kind, Parameters>,
): Check {
  // The runner gives it only subjects of its kinds, and what its own schema parsed.
  return check as unknown as Check;
}

const CATEGORY_BY_PREFIX: Readonly<Record<string, Category>> = {
  CA: 'catalog_checks',
  RR: 'run_results_checks',
  IS: 'info_schema_checks',
};

export function categoryOf({ code }: Check): Category {
  return CATEGORY_BY_PREFIX[code.slice(0, 2)] ?? 'manifest_checks';
}
