import { counted } from '../../../../shared/src/counted';
import {
  agreementText,
  purposeOf,
  type Agreement,
  type FamilyProgress,
  type ReviewProgress,
} from '../../../../shared/src/review';
import { send } from '../channel';
import { Icon } from '../elements';
import type { Deck } from './deck';

/** How far each family is from its gate, and how often people agreed. A name is a filter. */
export function ProgressPane(props: { readonly progress: ReviewProgress; readonly deck: Deck }) {
  const { progress, deck } = props;
  const used = progress.families.filter(({ items, verdicts }) => items + verdicts > 0);
  const gated = used.filter((family) => purposeOf(family) === 'findings');
  const triage = used.filter((family) => purposeOf(family) === 'triage');
  const advisory = progress.families.filter((family) => purposeOf(family) === 'agreement');
  const unused = advisory.filter((family) => !used.includes(family));
  return (
    <aside class="standings" aria-label="Progress">
      <section>
        <h2>Gates</h2>
        <p class="muted">
          A judged finding can fail a build only once its family has enough human verdicts.
        </p>
        <ul>
          {gated.map((family) => (
            <Family key={family.family} family={family} deck={deck} />
          ))}
        </ul>
        <button class="link" onClick={() => send({ type: 'judge', project: deck.project })}>
          {used.length === 0 ? 'Nothing is judged yet. Judge…' : 'Judge…'}
        </button>
      </section>
      {triage.map((family) => (
        <section key={family.family}>
          <h2>Failing rows</h2>
          <ul>
            <Family family={family} deck={deck} />
          </ul>
        </section>
      ))}
      {progress.rules.length > 0 && (
        <section>
          <h2>Exact rules</h2>
          <ul>
            {progress.rules.map(({ rule, open, human, agent }) => (
              <li key={rule}>
                <Heading deck={deck} field="rule" name={rule} open={open} />
                <Agreed who="People" agreement={human} />
                <Agreed who="Agents" agreement={agent} />
              </li>
            ))}
          </ul>
        </section>
      )}
      {used.length > 0 && advisory.length > 0 && (
        <section>
          <h2>No finding rests on these</h2>
          <p class="muted">Verdicts on them earn no gate, and only measure agreement.</p>
          <ul>
            {advisory
              .filter((family) => used.includes(family))
              .map((family) => (
                <Family key={family.family} family={family} deck={deck} />
              ))}
          </ul>
          {unused.length > 0 && (
            <p class="muted">Not judged: {unused.map(({ family }) => family).join(', ')}.</p>
          )}
        </section>
      )}
    </aside>
  );
}

function Family({ family, deck }: { readonly family: FamilyProgress; readonly deck: Deck }) {
  const { verdicts, needed, earned, agreement, rules, leadsTo = [] } = family;
  return (
    <li data-family={family.family} title={family.summary}>
      <Heading deck={deck} field="family" name={family.family} open={family.open} />
      {rules.length > 0 && (
        <p class={earned ? 'gate earned' : 'gate'}>
          <progress
            aria-label={`Verdicts toward the gate of ${family.family}`}
            value={earned ? 1 : verdicts / needed}
          />
          {earned && <Icon name="pass" />}
          {earned ? `Earned: ${counted(verdicts, 'verdict')}` : `${verdicts} of ${needed}`}
        </p>
      )}
      {rules.length === 0 && leadsTo.length > 0 && (
        <p class="muted">No gate of its own: it feeds {leadsTo.join(', ')}.</p>
      )}
      {agreement.map(({ answeredBy, human, label, agent }) => (
        <>
          {agreement.length > 1 && <p class="muted">{answeredBy}</p>}
          <Agreed who="People" agreement={human} />
          <Agreed who="Labels" agreement={label} />
          <Agreed who="Agents" agreement={agent} />
        </>
      ))}
    </li>
  );
}

interface HeadingProps {
  readonly deck: Deck;
  readonly field: 'family' | 'rule';
  readonly name: string;
  readonly open: number;
}

function Heading({ deck, field, name, open }: HeadingProps) {
  const chosen = deck.filter[field] === name;
  const { show, model } = deck.filter;
  return (
    <button
      class="row"
      aria-pressed={chosen}
      aria-label={`Only ${name}, ${open} to review`}
      onClick={() => deck.setFilter({ show, model, [field]: chosen ? undefined : name })}
    >
      <span class="grow">{name}</span>
      {open > 0 && <span class="badge">{open.toLocaleString('en')}</span>}
    </button>
  );
}

function Agreed({ who, agreement }: { readonly who: string; readonly agreement: Agreement }) {
  const text = agreementText(agreement);
  if (text === undefined) return null;
  return (
    <p class="muted" title="The share that agreed, with its 95% interval. Unclear is left out.">
      {who} agree {text}
    </p>
  );
}
