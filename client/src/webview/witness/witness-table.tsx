import type { Cell } from '../../../../shared/src/witness';
import { cellText, placeholderOf, type TableView } from '../../../../shared/src/witness-view';
import { Icon } from '../elements';

const ICONS = {
  fault: { name: 'arrow-right', label: 'At fault' },
  missing: { name: 'add', label: 'Missing from the result' },
};

export function WitnessTable({ view }: { readonly view: TableView }) {
  const { title, columns, rows, rest } = view;
  const placeholder = placeholderOf(view);
  const alignOf = (index: number) =>
    rows.some(({ cells }) => typeof cells[index] === 'number') ? 'numeric' : undefined;
  return (
    <div class="sheet" role="group" aria-label={title}>
      <h3>
        {title} {rest && <span class="muted">({rest})</span>}
      </h3>
      {placeholder === undefined ? (
        <div class="scroller">
          <table aria-label={title}>
            <thead>
              <tr>
                <th scope="col" class="gutter">
                  <span class="unseen">Mark</span>
                </th>
                {columns.map((name, index) => (
                  <th scope="col" class={alignOf(index)}>
                    {name}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map(({ cells, mark }) => (
                <tr class={mark && `marked ${mark}`}>
                  <td class="gutter">{mark && <Icon {...ICONS[mark]} />}</td>
                  {cells.map((cell, index) => (
                    <td class={alignOf(index)}>
                      <Value cell={cell} />
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      ) : (
        <p class="placeholder muted">{placeholder}</p>
      )}
    </div>
  );
}

function Value({ cell }: { readonly cell: Cell }) {
  return cell === null ? <i>{cellText(cell)}</i> : <>{cellText(cell)}</>;
}
