import * as z from 'zod';
import type { Session } from './session';

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  readonly input: Input;
  /** It changes what later calls answer. No tool writes a file. */
  readonly movesBaseline?: true;
  /** Yields between steps of long work, and returns the answer's lines. */
  answer(session: Session, input: z.infer<Input>): Generator<void, readonly Line[]>;
}

/** A line, or work that gives some once the rest of the answer is known. */
export type Line = string | ((signal: AbortSignal) => Promise<readonly string[]>);

export function defineTool<Input extends z.ZodObject>(tool: Tool<Input>): Tool<Input> {
  return tool;
}

export const MODEL = z
  .string()
  .min(1)
  .describe('A model, snapshot or seed by name or by file path, or a source as source_name.table');

export const PROJECT = z
  .string()
  .optional()
  .describe("Only where the folder holds several dbt projects: a project's name or folder");

export const WITNESS = z
  .boolean()
  .default(false)
  .describe(
    'Also show the first few going wrong on a handful of made-up rows. It takes a few seconds',
  );

export const SELECT = z
  .string()
  .optional()
  .describe("Only these models, in dbt's selector syntax: orders, orders+, path:models/marts");
