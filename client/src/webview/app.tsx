import { useEffect, useState } from 'preact/hooks';
import { isViewState, type ViewState } from '../../../shared/src/webview';
import { ChangesPage } from './changes-page';
import { listen, send } from './channel';
import { Empty, NoProject } from './elements';
import { FindingsPage } from './findings-page';
import { ModelPage } from './model-page';
import { ReviewPage } from './review/review-page';
import { WitnessPage } from './witness/show-me';

/** Every view runs this script. The state that the extension sends decides what is drawn. */
export function App() {
  const [state, setState] = useState<ViewState>({ type: 'starting' });
  useEffect(() => {
    const stop = listen((message) => {
      if (isViewState(message)) setState(message);
    });
    send({ type: 'ready' });
    return stop;
  }, []);
  return (
    <main data-ready={state.type} onKeyDown={moveBetweenStops}>
      <Page state={state} />
    </main>
  );
}

function Page({ state }: { readonly state: ViewState }) {
  switch (state.type) {
    case 'starting':
      return <Empty icon="loading" title="Reading the project…" />;
    case 'failed':
      return (
        <Empty icon="error" title="Grainline cannot answer">
          <p>{state.message}</p>
          <button class="primary" onClick={() => send({ type: 'restart' })}>
            Restart Grainline
          </button>
        </Empty>
      );
    case 'noProject':
      return <NoProject />;
    case 'review':
      return <ReviewPage key={state.project} state={state} />;
    case 'witness':
      return <WitnessPage key={state.serial} params={state.params} />;
    case 'noModel':
      return (
        <Empty icon="table" title="No model is open">
          <p>Open a dbt model to see what one row of it is, and where each column comes from.</p>
        </Empty>
      );
    case 'findings':
      return <FindingsPage findings={state.findings} projects={state.projects} />;
    case 'changes':
      return <ChangesPage projects={state.projects} />;
    case 'model':
      return <ModelPage key={state.contract.uri} contract={state.contract} chosen={state.chosen} />;
  }
}

/** The up and down arrows move from row to row, as in the editor's own lists. */
function moveBetweenStops(event: KeyboardEvent): void {
  if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
  const from = document.activeElement;
  if (!from || event.altKey || event.ctrlKey || event.metaKey) return;
  const stops = [...document.querySelectorAll<HTMLElement>('[data-stop]')];
  const lies = (side: number) => (stop: Element) => from.compareDocumentPosition(stop) & side;
  const next =
    event.key === 'ArrowDown'
      ? stops.find(lies(Node.DOCUMENT_POSITION_FOLLOWING))
      : stops.findLast(lies(Node.DOCUMENT_POSITION_PRECEDING));
  if (!next) return;
  event.preventDefault();
  next.focus();
}
