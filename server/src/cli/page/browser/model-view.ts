import type { Reach } from '../../../../../shared/src/report';
import type { ColumnPair, ColumnRecord } from '../data';
import type { Model } from './catalogue';
import type { Kit } from './kit';
import type { Box } from './picture';

export interface ModelView {
  readonly content: readonly HTMLElement[];
  /** Shows one column's lineage under its row, and closes any other. */
  readonly open: (column: string | null) => void;
}

export function modelView(kit: Kit, model: Model): ModelView {
  const { h, link, hrefOf, badge, prose, table, counted, catalogue, around } = kit;
  const MAX_KEYS = 3;
  const MAX_SOURCES = 4;
  const JUDGED_KINDS = {
    grain: 'Grain',
    role: 'Role',
    null_meaning: 'NULL means',
    predicate_intent: 'Filter',
    edge_grain: 'Rows of a parent',
  };

  function grainCard(): HTMLElement {
    const { keys, sqlGrain } = model;
    const own = sqlGrain?.slice(0, MAX_KEYS).join('; ');
    return h(
      'div.card.wide',
      h('small', 'Grain'),
      keys.length === 0 && h('p', 'Not known'),
      ...keys
        .slice(0, MAX_KEYS)
        .map(({ grain, origin, why }) =>
          h('p', h('b', prose(grain)), ' ', badge(origin), h('small', prose(why))),
        ),
      keys.length > MAX_KEYS && h('small', `and ${counted(keys.length - MAX_KEYS, 'other key')}`),
      own !== undefined &&
        h('p', prose(own ? `The SQL alone gives ${own}.` : 'The SQL alone proves no grain.')),
    );
  }

  function reachLines(reach: Reach | undefined): string[] {
    if (!reach) return ['Nothing is known to read it'];
    const { models, columns, rowModels, exposures } = reach;
    return [
      models > 0 && `${counted(models, 'model')} downstream`,
      columns > 0 && `${counted(columns, 'column')} made from it`,
      rowModels > 0 && `Shapes the rows of ${counted(rowModels, 'model')}`,
      exposures.length > 0 && `${counted(exposures.length, 'exposure')}: ${exposures.join(', ')}`,
    ].filter((line) => line !== false);
  }

  function hrefOfColumn(name: ColumnPair): string | undefined {
    return catalogue.models.has(name[0]) ? hrefOf({ model: name[0], column: name[1] }) : undefined;
  }

  function boxOfColumn(name: ColumnPair): Box {
    const listed = catalogue.columnOf(name);
    const href = hrefOfColumn(name);
    const did = listed?.by ?? listed?.provenance.replace('_', ' ');
    return {
      id: catalogue.idOf(name),
      title: listed?.column ?? name[1],
      note: did ? `${name[0]} · ${did}` : name[0],
      tone: listed?.provenance ?? (href ? 'unknown' : 'outside'),
      href,
    };
  }

  function sourceOf(name: ColumnPair): HTMLElement {
    const [href, text] = [hrefOfColumn(name), h('code', `${name[0]}.`, h('wbr'), name[1])];
    return h('div', href ? link(href, text) : text);
  }

  function columnRow(record: ColumnRecord): HTMLElement {
    const { column, type, provenance, by, nullable, why, from, description, inherited } = record;
    const href = hrefOf({ model: model.model, column });
    const name = link(href, h('code', column || '(unnamed)'));
    const row = h(
      'tr.column',
      h(
        'td',
        name,
        model.keys[0]?.columns.includes(column) && h('span', ' ', badge('key')),
        description && h('small', description, inherited && h('i', ` (from ${inherited})`)),
      ),
      h('td', h(type && type.length > 24 ? 'code' : 'code.short', type)),
      h('td', badge(provenance), by && h('small', prose(by))),
      h('td', badge(nullable), nullable === 'maybe' && why && h('small', prose(why))),
      h(
        'td',
        ...from.slice(0, MAX_SOURCES).map(sourceOf),
        from.length > MAX_SOURCES && h('small', `and ${from.length - MAX_SOURCES} more`),
      ),
      h('td', !!record.reach?.models && h('span.short', counted(record.reach.models, 'model'))),
    );
    row.addEventListener('click', (event) => {
      const clicked = event.target instanceof Element ? event.target.closest('a') : null;
      const selecting = !clicked && getSelection()?.isCollapsed === false;
      if (selecting || (clicked && clicked !== name)) return;
      event.preventDefault();
      location.hash = row.classList.contains('open') ? hrefOf({ model: model.model }) : href;
    });
    return row;
  }

  function detailRow({ column, nullable, why, reach }: ColumnRecord): HTMLElement {
    const verdict = nullable === 'never' ? 'Never NULL:' : 'Can be NULL because of';
    const cell = h(
      'td',
      why && h('p', prose(`${verdict} ${why}.`)),
      h('p', reachLines(reach).join(' · ')),
      around<ColumnPair>([model.model, column], {
        boxOf: boxOfColumn,
        before: (name) => catalogue.sourcesOf(name),
        after: (name) => catalogue.readersOf(name),
      }),
    );
    cell.setAttribute('colspan', '6');
    return h('tr.detail', cell);
  }

  const rows = new Map(model.columns.map((record) => [record, columnRow(record)]));
  const edgeRows = model.edges.map(({ parent, uses }) => {
    const { href } = kit.boxOfModel(parent);
    return h(
      'tr',
      h('td', href ? link(href, h('code', parent)) : h('code', parent)),
      h(
        'td',
        ...uses.map(([use, names]) => h('div.use', h('small', use), h('code', names.join(', ')))),
      ),
    );
  });
  const judgedRows = model.judged.map(({ judged, about, answer }) =>
    h('tr', h('td', JUDGED_KINDS[judged]), h('td', prose(about)), h('td', answer)),
  );
  const { status, reason, description, passesOn } = model;
  const others = passesOn?.length ? ` of ${passesOn.join(', ')}` : '';
  const content = [
    h('h1', model.model),
    h('small', model.path),
    description && h('p.description', description),
    reason &&
      h(
        `p.notice.${status}`,
        h('b', status === 'unread' ? 'Unread: ' : 'Read in part: '),
        prose(reason),
      ),
    h(
      'div.cards',
      grainCard(),
      h('div.card', h('small', 'Reach'), ...reachLines(model.reach).map((line) => h('p', line))),
    ),
    h('h2', 'Lineage'),
    around(model.model, {
      boxOf: kit.boxOfModel,
      before: (name) => catalogue.models.get(name)?.parents ?? [],
      after: (name) => catalogue.childrenOf(name),
    }),
    h('h2', 'Columns', rows.size > 0 && h('small', 'Click one for its lineage')),
    rows.size > 0 &&
      table(['Column', 'Type', 'Provenance', 'NULL', 'Made from', 'Reach'], [...rows.values()]),
    passesOn && h('p', h('small', `It may have other columns${others}.`)),
    edgeRows.length > 0 && h('h2', 'Parents'),
    edgeRows.length > 0 && table(['Parent', 'What is done with its columns'], edgeRows),
    judgedRows.length > 0 && h('h2', 'Judged', h('small', 'Likely, and not proved')),
    judgedRows.length > 0 && table(['Fact', 'About', 'Answer'], judgedRows),
  ].filter((part) => part instanceof HTMLElement);

  let detail: HTMLElement | undefined;
  function open(column: string | null): void {
    detail?.previousElementSibling?.classList.remove('open');
    detail?.remove();
    const record = column === null ? undefined : catalogue.columnOf([model.model, column]);
    const row = record && rows.get(record);
    if (!row) return;
    detail = detailRow(record);
    row.classList.add('open');
    row.after(detail);
    detail.scrollIntoView({ block: 'nearest' });
    row.scrollIntoView({ block: 'nearest' });
  }
  return { content, open };
}
