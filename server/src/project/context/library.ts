import { isDeepStrictEqual } from 'node:util';
import { type Block, splitBlocks } from '../../jinja/blocks';
import { JinjaError } from '../../jinja/errors';
import type { Fault } from '../node';
import { paired } from '../steps';
import type { RenderScope } from './scope';

/** The macros in a project's and its packages' files. */
export interface Library {
  has(packageName: string): boolean;
  find(packageName: string, name: string): Block | undefined;
  names(packageName: string): readonly string[];
  faults(): readonly Fault[];
}

interface Entry {
  readonly block: Block;
  readonly source: string;
}

interface MacroFile {
  readonly macros: ReadonlyMap<string, Entry>;
  readonly faults: readonly Fault[];
}

/** The other tags are split off too, so that nothing inside them is taken for a macro. */
export const MACRO_TAGS = ['macro', 'test', 'data_test', 'materialization'];

/**
 * A render depends only on the names that it looked up. The steps between a file and a name stop an
 * edit from reaching the users of other macros.
 */
export function createLibrary(scope: RenderScope): Library {
  const { host } = scope;
  const macroFile = host.memo((file: string) => readMacroFile(scope, file));
  const namesIn = host.memo((file: string) => [...macroFile(file).macros.keys()], {
    equal: isDeepStrictEqual,
  });
  const index = host.memo((packageName: string) => {
    const found = scope.packages().find((each) => each.name === packageName);
    if (!found) return undefined;
    return new Map(found.macroFiles.flatMap((file) => namesIn(file).map((name) => [name, file])));
  });
  const has = host.memo((name: string) => scope.packages().some((each) => each.name === name));
  const entry = paired(
    host,
    (packageName, name) => {
      const file = index(packageName)?.get(name);
      return file === undefined ? undefined : macroFile(file).macros.get(name);
    },
    { equal: sameEntry },
  );
  const faultsIn = host.memo((file: string) => {
    const { macros, faults } = macroFile(file);
    return [...faults, ...[...macros.values()].flatMap(({ block }) => syntaxFault(block))];
  });
  return {
    has,
    find: (packageName, name) => entry(packageName, name)?.block,
    names: (packageName) => [...(index(packageName)?.keys() ?? [])],
    faults: () =>
      [...new Set(scope.packages().flatMap((each) => each.macroFiles))].flatMap((file) =>
        faultsIn(file),
      ),
  };
}

function readMacroFile(scope: RenderScope, file: string): MacroFile {
  const macros = new Map<string, Entry>();
  const read = scope.host.read(file);
  if (read?.text === undefined) {
    return { macros, faults: read ? [{ file, message: read.fault }] : [] };
  }
  const { blocks, errors } = splitBlocks(read.text, file, MACRO_TAGS);
  for (const block of blocks) {
    if (block.tag !== 'macro') continue;
    macros.set(block.name, { block, source: read.text.slice(block.place.start, block.place.end) });
  }
  return { macros, faults: errors.map((error) => faultOf(error, file)) };
}

function sameEntry(before: Entry | undefined, after: Entry | undefined): boolean {
  return (
    before?.source === after?.source && isDeepStrictEqual(before?.block.place, after?.block.place)
  );
}

function syntaxFault(block: Block): Fault[] {
  try {
    block.macro();
    return [];
  } catch (error) {
    if (!(error instanceof JinjaError)) throw error;
    return [faultOf(error, block.place.file)];
  }
}

function faultOf(error: JinjaError, file: string): Fault {
  const at = error.macro ?? error.span;
  return { file, span: at && { start: at.start, end: at.end }, message: error.message };
}
