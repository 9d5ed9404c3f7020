import { useEffect, useRef, useState } from 'preact/hooks';
import type { Finding, Verdict, VerdictParams } from '../../../shared/src/protocol';
import { listen, send } from './channel';
import { Icon } from './elements';

const OUTCOMES: Readonly<Record<Verdict, string>> = {
  agree: 'Agreed with',
  disagree: 'Dismissed',
  unclear: 'Unsure of',
};

/** Confirms the last verdict and offers to undo it, since a dismissed finding leaves the list. */
export function UndoBar({ findings }: { readonly findings: readonly Finding[] }) {
  const [last, setLast] = useState<VerdictParams>();
  const undo = useRef<HTMLButtonElement>(null);
  useEffect(
    () =>
      listen((message) => {
        if (message.type === 'recorded') setLast(message.params);
      }),
    [],
  );
  const finding = findings.find(
    ({ project, id, verdict }) =>
      project === last?.project && id === last.finding && verdict?.value === last.verdict,
  );
  useEffect(() => {
    // The button that had the focus went with its finding.
    if (document.hasFocus() && document.activeElement === document.body) undo.current?.focus();
  }, [finding?.id, finding?.verdict?.value]);

  return (
    <div class="undo" role="status">
      {last && finding?.verdict && (
        <p>
          <span class="grow">
            {OUTCOMES[finding.verdict.value]} {finding.rule} in {finding.model}
          </span>
          <button
            ref={undo}
            class="link"
            onClick={() => send({ type: 'verdict', params: { ...last, verdict: 'undo' } })}
          >
            Undo
          </button>
          <button class="toggle" onClick={() => setLast(undefined)}>
            <Icon name="close" label="Close" />
          </button>
        </p>
      )}
    </div>
  );
}
