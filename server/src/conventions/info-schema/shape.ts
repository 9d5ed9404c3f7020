import type { z } from 'zod';
import type { NodeId } from '../../project/node';
import { defineCheck, type Check, type CheckContext, type Subject, type Undecided } from '../check';
import { row, type Shape } from '../shapes/shape';
import { loadStoredSchema, storedSchema } from './stored';
import type { StoredNode } from './stored-facts';

/** A check that runs on our own facts, and on dbt's where we have none. */
export function infoSchemaRow<Kind extends Subject['kind'], Parameters extends z.ZodObject>(
  code: string,
  name: string,
  shape: Shape<Kind, Parameters> & Pick<Check<Kind, Parameters>, 'load'>,
): Check {
  return defineCheck<Subject['kind'], Parameters>({
    ...row(code, name, shape),
    parameters: shape.parameters,
    async load(parameters, context, purpose) {
      await loadStoredSchema(context);
      if (storedSchema(context)?.status !== 'refused')
        await shape.load?.(parameters, context, purpose);
    },
    lacks(context) {
      const stored = storedSchema(context);
      return stored?.status === 'refused' ? stored.reason : undefined;
    },
  });
}

/** What dbt found of a node. It says nothing of edits that are not saved. */
export function storedNode(id: NodeId, context: CheckContext): StoredNode | undefined {
  const stored = storedSchema(context);
  const found = stored?.status === 'read' ? stored.facts.get(id) : undefined;
  const { host, project } = context.analysis;
  const file = found && project.node(id)?.file;
  return file !== undefined && host.read(file)?.text === host.saved(file)?.text ? found : undefined;
}

/** Something that we do not know. If dbt's files might have told us, it says why they did not. */
export function unknown(reason: string, context: CheckContext): Undecided {
  const stored = storedSchema(context);
  return {
    undecided: stored?.status === 'unreadable' ? `${reason}; and ${stored.reason}` : reason,
  };
}

/** Why some or all of a node's SQL is hidden from us. */
export function gapOf(id: NodeId, { analysis }: CheckContext): string | undefined {
  const node = analysis.project.node(id);
  if (node?.language === 'python') return `\`${node.label}\` is a Python model`;
  const { gap } = analysis.digest(id);
  return node && gap && `the SQL of \`${node.label}\` could not be read in full: ${gap.reason}`;
}
