import type { Model } from './catalogue';
import type { Kit } from './kit';
import type { Link } from './layout';

/** The whole project, or the models under one folder. */
export function overview(kit: Kit, folder: string | null): HTMLElement[] {
  const { h, link, hrefOf, badge, prose, table, counted, catalogue, draw, boxOfModel } = kit;
  /** With more boxes than this, the picture shows folders. */
  const MAX_BOXES = 80;
  const MAX_FOLDERS = 20;
  /** The search finds the rest. */
  const MAX_ROWS = 200;
  const PROVENANCES = [
    'from_source',
    'carried',
    'computed',
    'aggregated',
    'ranked',
    'defaulted',
    'constant',
    'unknown',
  ];

  const models = [...catalogue.models.values()].filter(
    ({ path }) => folder === null || path.startsWith(`${folder}/`),
  );
  const columns = models.flatMap((model) => model.columns);
  const links = models.flatMap(({ model, parents }) => parents.map((each): Link => [each, model]));

  function lineage(): HTMLElement[] {
    const own = new Set(models.map(({ model }) => model));
    const names = [new Set([...own, ...links.flat()]), own].find(({ size }) => size <= MAX_BOXES);
    if (!names || names.size === 0) return folderLineage();
    const inside = links.filter(([from]) => names.has(from));
    return [h('h2', 'Lineage'), draw([...names].map(boxOfModel), inside)];
  }

  /** Opens the largest folders first, for as long as the picture stays readable. */
  function folderLineage(): HTMLElement[] {
    let groups = new Map([['', models]]);
    const tried = new Set<string>();
    for (;;) {
      const [largest] = [...groups]
        .filter(([name]) => !tried.has(name))
        .sort(([, a], [, b]) => b.length - a.length);
      if (!largest) break;
      const [name, members] = largest;
      tried.add(name);
      const depth = name === '' ? 1 : name.split('/').length + 1;
      const opened = new Map([...groups].filter(([other]) => other !== name));
      for (const model of members) {
        const inner = model.path.split('/').slice(0, -1).slice(0, depth).join('/');
        opened.set(inner, [...(opened.get(inner) ?? []), model]);
      }
      if (opened.size <= MAX_FOLDERS || (groups.size === 1 && opened.size <= MAX_BOXES))
        groups = opened;
    }
    if (groups.size < 2) return [];
    const groupOf = new Map(
      [...groups].flatMap(([name, members]) => members.map(({ model }) => [model, name] as const)),
    );
    const between = new Map<string, Link>();
    for (const [parent, child] of links) {
      const [from, to] = [groupOf.get(parent), groupOf.get(child)];
      if (from !== undefined && to !== undefined && from !== to)
        between.set(`${from}\n${to}`, [from, to]);
    }
    const boxes = [...groups].map(([name, members]) => ({
      id: name,
      title: `${name
        .split('/')
        .slice(-2)
        .join('/')
        .replace(/^models\//, '')}/`,
      note: counted(members.length, 'model'),
      tone: 'read',
      href: hrefOf({ folder: name }),
    }));
    return [
      h('h2', 'Lineage', h('small', 'By folder. Click one to look inside')),
      draw(boxes, [...between.values()]),
    ];
  }

  function bar(all: Model['columns']): HTMLElement {
    const parts = PROVENANCES.map((kind) => {
      const count = all.filter(({ provenance }) => provenance === kind).length;
      if (count === 0) return undefined;
      const part = h(`span.${kind}`);
      part.style.flexGrow = String(count);
      part.title = `${count} ${kind.replace('_', ' ')}`;
      return part;
    });
    return h('div.bar', ...parts);
  }

  function row({ model, status, keys: [key], columns: own, reach }: Model): HTMLElement {
    return h(
      'tr',
      h('td', link(hrefOf({ model }), h('code', model)), ' ', status !== 'read' && badge(status)),
      h('td', key ? prose(key.grain) : h('small', 'not known'), ' ', key && badge(key.origin)),
      h('td', bar(own)),
      h('td', !!reach?.models && h('span.short', counted(reach.models, 'model'))),
    );
  }

  const card = (count: number, what: string) =>
    h('div.card', h('strong', count.toLocaleString('en-US')), h('small', what));
  const widest = models.toSorted((a, b) => (b.reach?.models ?? 0) - (a.reach?.models ?? 0));
  const order = models.length > MAX_ROWS ? `The ${MAX_ROWS} of widest reach` : 'Widest reach first';
  return [
    h('h1', folder ?? document.title),
    h(
      'div.cards',
      card(models.length, 'models'),
      card(models.filter(({ keys }) => keys.length > 0).length, 'with a known grain'),
      card(columns.length, 'columns'),
      card(models.filter(({ status }) => status !== 'read').length, 'unread, or read in part'),
    ),
    ...lineage(),
    h('h2', 'Where the columns come from'),
    bar(columns),
    h(
      'div.legend',
      ...PROVENANCES.filter((kind) => columns.some(({ provenance }) => provenance === kind)).map(
        badge,
      ),
    ),
    h('h2', 'Models', h('small', order)),
    table(['Model', 'Grain', 'Columns', 'Reach'], widest.slice(0, MAX_ROWS).map(row)),
  ];
}
