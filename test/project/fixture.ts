import type { FolderEntry } from '../../server/src/project/host';
import type { Fault, YamlPath } from '../../server/src/project/node';
import { openProject } from '../../server/src/project/open';
import { resolvePath } from '../../server/src/project/paths';
import type { ProjectOptions } from '../../server/src/project/project';
import { FileHost } from '../../server/src/workspace/files/disk-host';

export type Texts = Readonly<Record<string, string>>;

/** The real host's memoisation over files that are held in memory. */
export function memoryHost(initial: Texts) {
  const texts = new Map(Object.entries(initial));
  const reads: string[] = [];
  const start = (file: string) => {
    const text = texts.get(file);
    return text === undefined ? undefined : { text };
  };
  const host = new FileHost({
    readStart: start,
    read(file) {
      reads.push(file);
      return start(file);
    },
    list(folder) {
      const prefix = folder.endsWith('/') ? folder : `${folder}/`;
      const entries = new Map<string, FolderEntry>();
      for (const file of [...texts.keys()].filter((each) => each.startsWith(prefix)).sort()) {
        const [name = '', ...rest] = file.slice(prefix.length).split('/');
        entries.set(name, { name, kind: rest.length > 0 ? 'folder' : 'file' });
      }
      return [...entries.values()];
    },
  });
  function write(file: string, text: string | undefined): void {
    if (text === undefined) texts.delete(file);
    else texts.set(file, text);
    host.fileChanged(file);
  }
  return { host, reads, write, texts };
}

/** A project named `shop`. Paths are relative to its root. */
export function shop(files: Texts, options: Partial<ProjectOptions> = {}, root = '/repo/shop') {
  const path = (relative: string) => resolvePath(root, relative);
  const all = Object.entries({ 'dbt_project.yml': 'name: shop\nprofile: shop\n', ...files });
  const { host, reads, write, texts } = memoryHost(
    Object.fromEntries(all.map(([file, text]) => [path(file), text])),
  );
  const project = openProject(root, host, { now: 0, columnsOf: () => undefined, ...options });
  const id = (label: string) => {
    const found = project.nodes().find((node) => node.label === label);
    if (!found) throw new Error(`There is no node ${label}`);
    return found.id;
  };
  return {
    ...{ project, host, reads, path, id },
    write: (file: string, text: string | undefined) => write(path(file), text),
    labels: () => project.nodes().map(({ label }) => label),
    config: (label: string) => project.config(id(label)),
    properties: (label: string) => project.properties(id(label)),
    sql: (label: string) => project.render(id(label)).branches?.[0].text.trim(),
    /** The text that a YAML path leads to. */
    written(at: YamlPath | undefined) {
      const place = at && project.locate(at);
      return place && texts.get(place.file)?.slice(place.start, place.end);
    },
    /** `file:line: message`. */
    shown({ file, span, message }: Fault) {
      const line = span && texts.get(file)?.slice(0, span.start).split('\n').length;
      return `${file.slice(root.length + 1)}${line ? `:${line}` : ''}: ${message}`;
    },
  };
}
