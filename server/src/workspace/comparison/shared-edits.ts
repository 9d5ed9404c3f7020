import { asMap, dig } from '../../project/data';
import { projectFile } from '../../project/layout';
import { readYaml } from '../../project/yaml-data';
import type { Place } from '../../text/span';
import type { Analysis } from '../analysis';
import { DEFINES_MACRO, sourceFiles, type Edits } from './edits';
import type { Cause } from './model-change';
import { firstEdit, lineAt } from './places';

/** The macros and vars that were edited, and the templates that use them. */
export class SharedEdits {
  private edited: readonly Cause[] | undefined;
  private macros: readonly Macro[] | undefined;

  constructor(private readonly edits: Edits) {}

  /** The nearest edit that a piece of a template uses, itself or through the macros that it calls. */
  usedBy(template: string): Cause | undefined {
    const edited = (this.edited ??= [...editedMacros(this.edits), ...editedVars(this.edits)]);
    const texts = new Set(edited.length > 0 ? [template] : []);
    for (const text of texts) {
      const code = jinjaIn(text).join(' ');
      const named = (pattern: RegExp) => new Set([...code.matchAll(pattern)].map(([, it]) => it));
      const called = named(/(\w+)\s*\(/g);
      // A var's name may reach `var()` through a macro's argument, and a macro's through `dispatch`.
      const quoted = named(/['"](\w+)(?=['"])/g);
      const isCalled = (name: string) => called.has(name) || quoted.has(name.split('__')[1] ?? '');
      const found = edited.find(({ kind, label }) =>
        kind === 'var' ? quoted.has(label) : isCalled(label),
      );
      if (found) return found;
      for (const macro of this.allMacros()) if (isCalled(macro.name)) texts.add(macro.text);
    }
    return undefined;
  }

  /** The same, for the macro that holds a place. Its own header names it. */
  usedAt({ file, start }: Place): Cause | undefined {
    const around = macrosIn(this.edits.present, file).findLast((macro) => macro.start <= start);
    return around && this.usedBy(around.text);
  }

  private allMacros(): readonly Macro[] {
    const { present } = this.edits;
    return (this.macros ??= sourceFiles(present).flatMap((file) => macrosIn(present, file)));
  }
}

/** A template's expressions and statements. One that the text cuts short runs to its end. */
export function jinjaIn(text: string): string[] {
  return text.match(/\{\{[^]*?(?:\}\}|$)|\{%[^]*?(?:%\}|$)/g) ?? [];
}

interface Macro {
  readonly name: string;
  readonly start: number;
  readonly text: string;
}

function macrosIn({ host }: Analysis, file: string): Macro[] {
  const text = /\.csv$/i.test(file) ? '' : (host.read(file)?.text ?? '');
  const starts = [...text.matchAll(new RegExp(DEFINES_MACRO, 'g'))];
  return starts.map((match, index) => ({
    name: match[1] ?? '',
    start: match.index,
    text: text.slice(match.index, starts[index + 1]?.index),
  }));
}

function editedMacros(edits: Edits): Cause[] {
  const { present, baseline } = edits;
  return [...edits.files()].flatMap((file) => {
    const [now, was] = [macrosIn(present, file), macrosIn(baseline, file)];
    return now.flatMap(({ name, start, text }): Cause[] => {
      const old = was.find((macro) => macro.name === name)?.text ?? '';
      if (old.replace(/\s+/g, '') === text.replace(/\s+/g, '')) return [];
      let same = 0;
      while (same < text.length && text[same] === old[same]) same += 1;
      return [{ kind: 'macro', label: name, place: lineAt(present, file, start + same) }];
    });
  });
}

function editedVars({ present, baseline }: Edits): Cause[] {
  const file = projectFile(present.project.root);
  const [now, was] = [present, baseline].map(({ host }) => readYaml(file, host).data);
  const within = (path: readonly string[]): Cause[] =>
    Object.keys({ ...asMap(dig(was, ...path)), ...asMap(dig(now, ...path)) }).flatMap((name) => {
      const at = { file, path: [...path, name] };
      if (JSON.stringify(dig(was, ...at.path)) === JSON.stringify(dig(now, ...at.path))) return [];
      const key =
        dig(now, ...at.path) === undefined ? undefined : present.project.locate(at, 'key');
      const place = key ? lineAt(present, file, key.start) : firstEdit(file, present, baseline);
      // A map at the top may be a var, or the vars of a package.
      return [...(path.length === 1 ? within(at.path) : []), { kind: 'var', label: name, place }];
    });
  return within(['vars']);
}
