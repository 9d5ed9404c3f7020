import { splitBlocks, type Block } from '../../jinja/blocks';
import { traitsOf } from '../context/adapters';
import { MACRO_TAGS } from '../context/library';
import type { NodeId } from '../node';
import { namedEntries } from '../outline';
import { BY_VALUE, paired } from '../steps';
import { allDoubts, doubting } from './doubts';
import { inSteps, type Family, type Found } from './family';
import { writtenCalls, type WrittenCall } from './macro-calls';
import type { OwnedFile, Reading } from './reading';
import type { Code, MacroResource } from './resource';
import { hookTexts, unlessBroken } from './snippets';

export interface Macros extends Family {
  /** The macro that a name means to a package, among the installed ones. */
  lookUp(name: string, packageName: string): NodeId | undefined;
  definition(id: NodeId): Definition | undefined;
}

export interface Definition {
  readonly name: string;
  readonly block: Block;
  readonly code: Code;
  readonly owner: OwnedFile;
}

/** Macros, the definitions of generic tests, and materializations. */
export function createMacros(reading: Reading): Macros {
  const { host, parts } = reading;
  const definitionsIn = host.memo((file: string) => readDefinitions(file, reading));
  const namesIn = host.memo(
    (file: string) => definitionsIn(file).map(({ name }) => name),
    BY_VALUE,
  );
  const filesOf = (packageName: string) => [
    ...parts.files(packageName, 'macros'),
    ...parts.files(packageName, 'tests').filter(holdsGenericTests),
  ];
  const index = host.memo(
    (packageName: string) =>
      new Map(filesOf(packageName).flatMap(({ file }) => namesIn(file).map((it) => [it, file]))),
  );
  const fileOf = paired(host, (packageName, name) => index(packageName).get(name));
  const packageNames = () => parts.packages.all().map(({ name }) => name);

  function firstIn(order: readonly string[], names: readonly string[]): NodeId | undefined {
    for (const packageName of order) {
      const name = names.find((each) => fileOf(packageName, each) !== undefined);
      if (name !== undefined) return `macro.${packageName}.${name}`;
    }
    return undefined;
  }
  const lookUp = paired(host, (packageName, name) =>
    firstIn([packageName, parts.name(), ...packageNames().reverse()], [name]),
  );

  function called(call: WrittenCall, from: Definition): NodeId[] {
    const { qualifier, name } = call;
    const { packageName } = from.owner;
    if (call.isDispatched) {
      const stated = qualifier === undefined ? undefined : parts.searchOrder(qualifier);
      // dbt passes over a namespace that is no package's name.
      const isPackage = qualifier === 'dbt' || parts.packages.named(qualifier ?? '');
      const order = stated ?? (qualifier && isPackage ? [parts.name(), qualifier] : packageNames());
      const names = traitsOf(parts.engine()).prefixes.map((prefix) => `${prefix}__${name}`);
      const chosen = firstIn(order, names) ?? `macro.${qualifier ?? 'dbt'}.default__${name}`;
      return [(name === from.name ? undefined : lookUp(packageName, name)) ?? [], chosen].flat();
    }
    if (qualifier === undefined) {
      if (name === from.name || ['ref', 'source', 'config'].includes(name)) return [];
      return [lookUp(packageName, name) ?? (call.isBound ? [] : `macro.dbt.${name}`)].flat();
    }
    const isAbsent = !call.isBound && !parts.packages.named(qualifier);
    return [isAbsent ? `macro.${qualifier}.${name}` : (lookUp(qualifier, name) ?? [])].flat();
  }

  function definition(id: NodeId): Definition | undefined {
    const [, packageName = '', name = ''] = id.split('.');
    const file = fileOf(packageName, name);
    return file === undefined ? undefined : definitionsIn(file).findLast((it) => it.name === name);
  }

  function found(id: NodeId, defined: Definition): Found {
    const { place } = defined.block;
    const calls = () => {
      const parsed = syntaxOf(defined.block);
      return parsed ? writtenCalls(parsed.body, parsed.parameters) : [];
    };
    return {
      resource: () =>
        resourceOf(
          id,
          defined,
          calls().flatMap((it) => called(it, defined)),
          reading,
        ),
      code: () => defined.code,
      mention(dependency) {
        const call = calls().find((each) => called(each, defined).includes(dependency));
        return call && { file: place.file, ...call.span };
      },
    };
  }

  return {
    kinds: ['macro'],
    ids: () =>
      packageNames().flatMap((it) => [...index(it).keys()].map((name) => `macro.${it}.${name}`)),
    inFile(file) {
      const described = reading.owned('properties', file)?.packageName;
      if (described === undefined)
        return definitionsIn(file).map(({ owner, name }) => `macro.${owner.packageName}.${name}`);
      return reading
        .namesIn('macros', file)
        .flatMap(({ name }) => firstIn([described], [name]) ?? []);
    },
    find(id) {
      const defined = definition(id);
      return defined && found(id, defined);
    },
    prepare: () => inSteps(packageNames().flatMap(filesOf), ({ file }) => namesIn(file)),
    lookUp: (name, packageName) => lookUp(packageName, name),
    definition,
    calledByHooks() {
      return packageNames().flatMap((name) =>
        ['on-run-start', 'on-run-end']
          .flatMap((key) => hookTexts(parts.packages.projectData(name)[key]))
          .flatMap((text) => reading.snippet(name, text).macros ?? []),
      );
    },
  };
}

export function holdsGenericTests({ folders }: Pick<OwnedFile, 'folders'>): boolean {
  return folders[0] === 'generic';
}

function readDefinitions(file: string, { owned, parts }: Reading): Definition[] {
  const [ofMacros, ofTests] = [owned('macros', file), owned('tests', file)];
  const owner = ofMacros ?? (ofTests && holdsGenericTests(ofTests) ? ofTests : undefined);
  const source = owner && parts.text(file);
  if (!owner || source === undefined) return [];
  return splitBlocks(source, file, MACRO_TAGS)
    .blocks.filter(({ tag }) => ofMacros ?? tag.endsWith('test'))
    .map((block) => ({
      name: macroName(block, source),
      block,
      owner,
      code: codeOf(block, source),
    }));
}

/** dbt's `macro_sql` takes in the whitespace that the outer `-` signs strip, and that counts as lines. */
function codeOf({ place }: Block, source: string): Code {
  let { start, end } = place;
  if (source[start + 2] === '-') {
    const before = source.slice(0, start).trimEnd();
    if (!before.endsWith('-%}')) start = before.length;
  }
  if (source[end - 3] === '-') {
    const after = source.slice(end).trimStart();
    if (after !== '') end = source.length - after.length;
  }
  // dbt strips the file before it looks for blocks.
  if (start === 0) start = place.start;
  return { file: place.file, start, end, text: source.slice(start, end) };
}

/** The names in the signature of a macro's text. */
export function parametersIn(text: string): string[] {
  const [block] = splitBlocks(text, '', MACRO_TAGS).blocks;
  return (block && syntaxOf(block))?.parameters.map(({ name }) => name) ?? [];
}

function macroName({ tag, name, nameSpan, bodySpan }: Block, source: string): string {
  if (tag !== 'materialization') return tag === 'macro' ? name : `test_${name}`;
  const adapter = /adapter\s*=\s*["'](\w+)/.exec(source.slice(nameSpan.end, bodySpan.start))?.[1];
  return `materialization_${name}_${adapter ?? 'default'}`;
}

function syntaxOf(block: Block) {
  return unlessBroken(() =>
    block.tag === 'materialization'
      ? { body: block.template().body, parameters: [] }
      : block.macro(),
  );
}

function resourceOf(
  id: NodeId,
  { name, block, owner: { packageName, file } }: Definition,
  macros: readonly NodeId[],
  reading: Reading,
): MacroResource {
  const evaluate = reading.parts.variables.inProperties(packageName);
  const entry = reading.patch('macros', packageName, name);
  const description = reading.describe(packageName, entry?.data.description);
  const described = (entry ? namedEntries(entry.data, entry.at, 'arguments', evaluate) : []).map(
    (each) => ({ ...each, ...reading.describe(packageName, each.data.description) }),
  );
  const fqn = [packageName, name];
  const { fields, doubts } = reading.configure({
    packageName,
    fqn,
    sections: [],
    entry,
    beside: ['meta'],
  });
  const parsed = syntaxOf(block);
  return {
    ...{ id, kind: 'macro', name, label: name, fqn, language: 'sql' },
    ...reading.placed(packageName, file),
    ...fields,
    at: entry?.at,
    propertiesPath: entry && reading.placed(packageName, entry.at.file).path,
    description: description.text,
    dependsOn: { nodes: [], macros: [...new Set(macros)] },
    parameters: parsed?.parameters.map((parameter) => parameter.name) ?? [],
    arguments: described.map((each) => ({ name: each.name, description: each.text, at: each.at })),
    doubts: allDoubts(
      reading.yamlDoubts(name, entry?.at),
      parsed ? undefined : doubting('its Jinja does not parse', 'macros', 'properties'),
      doubts,
      description.doubts,
      ...described.map((each) => each.doubts),
    ),
  };
}
