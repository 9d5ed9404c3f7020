import type { catalogueOf, Model } from './catalogue';
import type { elements } from './elements';
import type { Kit } from './kit';
import type { layOut } from './layout';
import type { modelView, ModelView } from './model-view';
import type { overview } from './overview';
import type { pictures } from './picture';

interface Parts {
  readonly catalogueOf: typeof catalogueOf;
  readonly elements: typeof elements;
  readonly layOut: typeof layOut;
  readonly pictures: typeof pictures;
  readonly modelView: typeof modelView;
  readonly overview: typeof overview;
}

/** The search, and the view that the address names. */
export function startPage(parts: Parts): void {
  const input = document.querySelector('input');
  const [main, nav, count, records] = ['main', 'nav', '.count', '#records'].map((selector) =>
    document.querySelector(selector),
  );
  if (!input || !main || !nav || !count || !records) return;
  const catalogue = parts.catalogueOf(records.textContent);
  const dom = parts.elements();
  const { h, link, hrefOf, badge, counted } = dom;
  const grainOf = ({ keys }: Model) => keys[0]?.grain.replaceAll('`', '') ?? 'grain not known';
  const kit: Kit = {
    ...dom,
    ...parts.pictures(dom, parts.layOut),
    catalogue,
    boxOfModel(id) {
      const model = catalogue.models.get(id);
      if (!model) return { id, title: id, note: 'input', tone: 'outside' };
      return {
        id,
        title: id,
        note: grainOf(model),
        tone: model.status,
        href: hrefOf({ model: id }),
      };
    },
  };

  const lower = (...texts: (string | undefined)[]) => texts.join('\n').toLowerCase();
  const entries = [...catalogue.models.values()].map((model) => {
    const note = h('small');
    const flag = model.status !== 'read' && badge(model.status);
    return {
      model,
      note,
      anchor: link('#', model.model, ' ', flag, note),
      name: lower(model.model),
      text: lower(model.model, model.path, model.description, flag ? model.status : ''),
      columns: model.columns.map(({ column, description }) => ({
        column,
        text: lower(column, description),
      })),
    };
  });

  /** Each word must be in the model's own text, or in that of one and the same column. */
  const search = (): void => {
    const words = input.value
      .toLowerCase()
      .split(/[\s.]+/)
      .filter(Boolean);
    const found = entries.flatMap(({ model, anchor, note, name, text, columns }) => {
      const rest = words.filter((word) => !text.includes(word));
      const hasRest = (within: string) => rest.every((word) => within.includes(word));
      const hits = rest.length === 0 ? [] : columns.filter((each) => hasRest(each.text));
      const named = hits.find(({ column }) => hasRest(column.toLowerCase()));
      const hit = named ?? hits[0];
      if (rest.length > 0 && !hit) return [];
      const column = hit && { column: hit.column };
      anchor.setAttribute('href', hrefOf({ model: model.model, ...column }));
      const more = hits.length > 1 ? ` and ${hits.length - 1} more` : '';
      note.textContent = hit ? `column ${hit.column}${more}` : grainOf(model);
      const ranks = [
        name === words.join('.'),
        words.every((word) => name.includes(word)),
        !!named,
        true,
      ];
      return [{ anchor, rank: ranks.indexOf(true) }];
    });
    nav.replaceChildren(...found.sort((a, b) => a.rank - b.rank).map(({ anchor }) => anchor));
    nav.scrollTop = 0;
    const all = counted(entries.length, 'model');
    count.textContent = words.length > 0 ? `${found.length} of ${all}` : all;
  };

  let shown: { readonly model: Model; readonly view: ModelView } | undefined;
  const route = (): void => {
    const place = new URLSearchParams(location.hash.slice(1));
    const model = catalogue.models.get(place.get('model') ?? '');
    if (!model || model !== shown?.model) {
      shown = model && { model, view: parts.modelView(kit, model) };
      main.replaceChildren(...(shown?.view.content ?? parts.overview(kit, place.get('folder'))));
      main.scrollTop = 0;
      for (const entry of entries) entry.anchor.ariaCurrent = entry.model === model ? 'page' : null;
      nav.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest' });
    }
    shown?.view.open(place.get('column'));
  };

  input.addEventListener('input', search);
  addEventListener('hashchange', route);
  addEventListener('keydown', (event) => {
    if (event.target === input) {
      if (event.key === 'Enter') nav.querySelector('a')?.click();
    } else if (event.key === '/') {
      event.preventDefault();
      input.select();
    }
  });
  search();
  route();
}
