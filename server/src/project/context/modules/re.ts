import type { Matcher, RE2JS } from 're2js';
import { asString } from '../../../jinja/convert';
import { JinjaError } from '../../../jinja/errors';
import { toStr } from '../../../jinja/print';
import { Dict, JinjaObject, NativeFunction, type Runtime, Tuple } from '../../../jinja/values';
import { Unknown, type Value } from '../../../jinja/values';
import { constant, type Members, Module, pure, requireString } from '../objects';
import { loadEngine } from './load-engine.cjs';

/**
 * Python's `re` on an engine that takes linear time. A pattern that needs backtracking (look-ahead,
 * a back-reference) gives an unknown.
 */
export function reModule(): Module {
  const members: Record<string, Members[string]> = {
    compile: () =>
      pure('compile', ['pattern', 'flags'], ([pattern, flags]) => compile(pattern, flags)),
    escape: () =>
      pure('escape', ['pattern'], ([text]) =>
        requireString(text, 'The text').replace(/[()[\]{}?*+\-|^$\\.&~#\s]/g, '\\$&'),
      ),
  };
  for (const [name, bit] of Object.entries(FLAGS)) members[name] = () => bit;
  for (const [name, { parameters, run }] of OPERATIONS) {
    members[name] = () =>
      pure(name, ['pattern', ...parameters, 'flags'], ([source, ...args], { runtime }) => {
        const pattern = compile(source, args[parameters.length]);
        return pattern instanceof Pattern ? run(pattern, args, runtime) : pattern;
      });
  }
  return new Module('modules.re', members);
}

const FLAGS = { I: 2, IGNORECASE: 2, M: 8, MULTILINE: 8, S: 16, DOTALL: 16, A: 256, ASCII: 256 };

/** Compiling is not counted in steps, so its input is bounded. Real patterns are a line long. */
const MAX_PATTERN_LENGTH = 4000;
/** A search costs at most the program's size times the text's length; this much makes one step. */
const WORK_PER_STEP = 100;
const MAX_CACHED_PATTERNS = 200;

const compiled = new Map<string, Pattern | Unknown>();

function compile(pattern: Value | undefined, flags: Value | undefined): Pattern | Unknown {
  if (pattern instanceof Pattern) return pattern;
  const source = requireString(pattern, 'A pattern');
  if (source.length > MAX_PATTERN_LENGTH) {
    throw new JinjaError(`A pattern is longer than ${MAX_PATTERN_LENGTH} characters`, 'limit');
  }
  const bits = typeof flags === 'number' ? flags : 0;
  const key = `${bits} ${source}`;
  if (compiled.size >= MAX_CACHED_PATTERNS) compiled.clear();
  const result = compiled.get(key) ?? translate(source, bits);
  compiled.set(key, result);
  return result;
}

function translate(source: string, bits: number): Pattern | Unknown {
  const { RE2JS, RE2JSException } = loadEngine();
  const flags =
    (bits & FLAGS.I ? RE2JS.CASE_INSENSITIVE : 0) |
    (bits & FLAGS.M ? RE2JS.MULTILINE : 0) |
    (bits & FLAGS.S ? RE2JS.DOTALL : 0) |
    (/\(\?<[=!]/.test(source) ? RE2JS.LOOKBEHINDS : 0);
  try {
    const text = source.replace(/\\./gs, (escape) => (escape === '\\Z' ? '\\z' : escape));
    return new Pattern(source, RE2JS.compile(text, flags));
  } catch (error) {
    if (!(error instanceof RE2JSException)) throw error;
    return new Unknown(`the pattern ${source} is not supported`);
  }
}

class Pattern extends JinjaObject {
  readonly typeName = 'Pattern';

  constructor(
    private readonly source: string,
    private readonly program: RE2JS,
  ) {
    super();
  }

  override attribute(name: string): Value | undefined {
    if (name === 'pattern') return this.source;
    const operation = OPERATIONS.get(name);
    return (
      operation &&
      pure(name, operation.parameters, (args, { runtime }) => operation.run(this, args, runtime))
    );
  }

  first(text: string, how: 'find' | 'lookingAt' | 'matches', runtime: Runtime): Match | null {
    this.charge(text.length, runtime);
    const matcher = this.program.matcher(text);
    return matcher[how]() ? new Match(text, matcher) : null;
  }

  all(text: string, limit: Value | undefined, runtime: Runtime): Match[] {
    const most = typeof limit === 'number' && limit > 0 ? limit : Infinity;
    const matcher = this.program.matcher(text);
    const matches: Match[] = [];
    while (matches.length < most) {
      // Each search may read to the end of the text, whatever it then matches.
      this.charge(text.length - (matches.at(-1)?.end ?? 0), runtime);
      if (!matcher.find()) break;
      matches.push(new Match(text, matcher));
    }
    return matches;
  }

  private charge(length: number, runtime: Runtime): void {
    runtime.spend(1 + Math.floor((length * this.program.programSize()) / WORK_PER_STEP));
  }
}

class Match extends JinjaObject {
  readonly typeName = 'Match';
  readonly start: number;
  readonly end: number;
  /** The whole match first. */
  readonly groups: (string | null)[] = [];
  private readonly spans: (readonly [number, number])[] = [];
  private readonly names: ReadonlyMap<string, number>;

  constructor(text: string, matcher: Matcher) {
    super();
    for (let group = 0; group <= matcher.groupCount(); group++) {
      const [start, end] = [matcher.start(group), matcher.end(group)];
      this.spans.push([start, end]);
      this.groups.push(start < 0 ? null : text.slice(start, end));
    }
    [this.start, this.end] = this.spans[0] ?? [0, 0];
    this.names = new Map(Object.entries(matcher.pattern().namedGroups()));
  }

  override item(key: Value): string | null {
    return this.groups[this.indexOf(key)] ?? null;
  }

  override attribute(name: string): Value | undefined {
    const ofSpan = (pick: (span: readonly [number, number]) => Value) =>
      pure(name, ['group'], ([key = 0]) => pick(this.spans[this.indexOf(key)] ?? [-1, -1]));
    switch (name) {
      case 'group':
        return new NativeFunction(name, ({ args }) =>
          args.length > 1 ? new Tuple(args.map((key) => this.item(key))) : this.item(args[0] ?? 0),
        );
      case 'groups':
        return pure(name, ['default'], ([fallback = null]) => {
          return new Tuple(this.groups.slice(1).map((group) => group ?? fallback));
        });
      case 'groupdict':
        return constant(name, new Dict([...this.names.keys()].map((key) => [key, this.item(key)])));
      case 'start':
        return ofSpan(([start]) => start);
      case 'end':
        return ofSpan(([, end]) => end);
      case 'span':
        return ofSpan((span) => new Tuple(span));
      default:
        return undefined;
    }
  }

  expand(template: string): string {
    return template.replace(
      /\\(?:g<(\w+)>|(\d\d?)|(.))/gs,
      (escape, named?: string, numbered?: string, other?: string) => {
        const key = named ?? numbered;
        if (key === undefined) return ESCAPES.get(other ?? '') ?? escape;
        return this.item(/^\d+$/.test(key) ? Number(key) : key) ?? '';
      },
    );
  }

  private indexOf(key: Value): number {
    const index = typeof key === 'number' ? key : this.names.get(asString(key) ?? '');
    if (index === undefined || !this.spans[index]) throw new JinjaError('no such group');
    return index;
  }
}

const ESCAPES = new Map(Object.entries({ n: '\n', t: '\t', r: '\r', '\\': '\\' }));

type Args = readonly (Value | undefined)[];

interface Operation {
  readonly parameters: readonly string[];
  readonly run: (pattern: Pattern, args: Args, runtime: Runtime) => Value;
}

const subject = (value: Value | undefined) => requireString(value, 'The text to search');

const finder = (how: 'find' | 'lookingAt' | 'matches'): Operation => ({
  parameters: ['string'],
  run: (pattern, [text], runtime) => pattern.first(subject(text), how, runtime),
});

const OPERATIONS: ReadonlyMap<string, Operation> = new Map(
  Object.entries<Operation>({
    search: finder('find'),
    match: finder('lookingAt'),
    fullmatch: finder('matches'),
    finditer: {
      parameters: ['string'],
      run: (pattern, [text], runtime) => pattern.all(subject(text), 0, runtime),
    },
    findall: { parameters: ['string'], run: findAll },
    split: { parameters: ['string', 'maxsplit'], run: split },
    sub: { parameters: ['repl', 'string', 'count'], run: (...args) => substitute(...args)[0] },
    subn: {
      parameters: ['repl', 'string', 'count'],
      run: (...args) => new Tuple(substitute(...args)),
    },
  }),
);

function findAll(pattern: Pattern, [text]: Args, runtime: Runtime): Value {
  return pattern.all(subject(text), 0, runtime).map(({ groups }) => {
    const found = groups.map((group) => group ?? '');
    return found.length > 2 ? new Tuple(found.slice(1)) : (found.at(-1) ?? '');
  });
}

function split(pattern: Pattern, [value, limit]: Args, runtime: Runtime): Value {
  const text = subject(value);
  const parts: Value[] = [];
  let from = 0;
  for (const match of pattern.all(text, limit, runtime)) {
    parts.push(text.slice(from, match.start), ...match.groups.slice(1));
    from = match.end;
  }
  return [...parts, text.slice(from)];
}

function substitute(pattern: Pattern, args: Args, runtime: Runtime): [string, number] {
  const [replacement = '', value, limit] = args;
  const text = subject(value);
  const template = asString(replacement);
  const matches = pattern.all(text, limit, runtime);
  let result = '';
  let from = 0;
  for (const match of matches) {
    const piece =
      template === undefined ? toStr(runtime.invoke(replacement, [match])) : match.expand(template);
    runtime.spend(Math.floor(piece.length / WORK_PER_STEP));
    result += text.slice(from, match.start) + piece;
    from = match.end;
  }
  return [result + text.slice(from), matches.length];
}
