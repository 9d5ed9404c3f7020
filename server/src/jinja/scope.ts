import type { Globals, Value } from './values';

/** The variables of a template, a macro's call, one pass of a loop or a block. */
export class Scope {
  readonly variables = new Map<string, Value>();

  constructor(
    readonly unit: Unit,
    readonly parent: Scope | undefined,
    /** The speculative run that it was made in, which need not undo changes to it. */
    readonly run: object | undefined,
  ) {}

  find(name: string): Value | undefined {
    let value = this.variables.get(name);
    for (let outer = this.parent; outer && value === undefined; outer = outer.parent) {
      value = outer.variables.get(name);
    }
    return value === undefined ? this.unit.globals(name) : value;
  }
}

/** Where running code was written, and the globals that it sees. */
export interface Unit {
  /** A `string` was made at run time, so its spans point into no file. */
  readonly kind: 'root' | 'macro' | 'string';
  readonly file: string;
  readonly globals: Globals;
}
