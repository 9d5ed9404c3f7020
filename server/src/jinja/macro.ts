import type { MacroDefinition } from './syntax';
import { type Globals, JinjaObject, type Value } from './values';

/** A macro as a value: a definition and the globals that its body sees. Cheap to make. */
export class Macro extends JinjaObject {
  readonly typeName = 'Macro';

  constructor(
    readonly definition: MacroDefinition,
    readonly globals: Globals,
  ) {
    super();
  }
  override attribute(name: string): Value | undefined {
    return name === 'name' ? this.definition.name : undefined;
  }
}
