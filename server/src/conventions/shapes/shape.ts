import type { z } from 'zod';
import type { Doubt, Resource } from '../../project/resources/resource';
import { type Check, defineCheck, type Outcome, type Subject, type Undecided } from '../check';

/** A row of a table of checks. */
export function row<Kind extends Subject['kind'], Parameters extends z.ZodObject>(
  code: string,
  name: string,
  shape: Shape<Kind, Parameters>,
): Check {
  const { summary, on, parameters, restsOn = [], passRestsOn = [], breachRestsOn = [] } = shape;
  return defineCheck({
    code,
    name,
    summary,
    on: [on],
    parameters,
    check(subject, values, context): Iterable<Outcome> {
      const outcomes = [...shape.check(subject, values, context)];
      const resource: Subject = subject;
      if (resource.kind === 'project') return outcomes;
      const isBreach = outcomes.some((outcome) => 'message' in outcome);
      const doubt = doubtOf(resource, ...restsOn, ...(isBreach ? breachRestsOn : passRestsOn));
      return doubt ? [doubt] : outcomes;
    },
  });
}

/** A check without its code and name. An outcome that rests on a doubtful field is withheld. */
export interface Shape<Kind extends Subject['kind'], Parameters extends z.ZodObject> extends Pick<
  Check<Kind, Parameters>,
  'summary' | 'parameters' | 'check'
> {
  readonly on: Kind;
  /** Fields that could turn either outcome into the other. */
  readonly restsOn?: readonly Doubt[];
  /** Fields that could hide something forbidden. */
  readonly passRestsOn?: readonly Doubt[];
  /** Fields that could hide something required. */
  readonly breachRestsOn?: readonly Doubt[];
}

/** Lets TypeScript infer the types of a shape that a function returns. */
export function shape<Kind extends Subject['kind'], Parameters extends z.ZodObject>(
  definition: Shape<Kind, Parameters>,
): Shape<Kind, Parameters> {
  return definition;
}

/** A properties file can set a config or a description, so a doubt about it is one about them. */
export function doubtOf(resource: Resource, ...fields: readonly Doubt[]): Undecided | undefined {
  const { doubts } = resource;
  for (const field of fields) {
    const reason = doubts[field] ?? (SET_IN_YAML.has(field) ? doubts.properties : undefined);
    if (reason !== undefined) return { undecided: reason };
  }
  return undefined;
}

const SET_IN_YAML: ReadonlySet<Doubt> = new Set(['config', 'description']);

/** A doubt about another resource than the one that is checked. */
export function doubtAbout(other: Resource, ...fields: readonly Doubt[]): Undecided | undefined {
  const doubt = doubtOf(other, ...fields);
  return doubt && { undecided: `it depends on \`${other.label}\`, where ${doubt.undecided}` };
}
