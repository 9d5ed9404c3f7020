import type { Finding, Verdict, VerdictParams } from '../../../shared/src/protocol';
import { send } from './channel';
import { dayOf, Icon, Link, Prose } from './elements';
import { excerptLines, splitPath } from './finding-list';

interface Props {
  readonly finding: Finding;
}

export function FindingCard({ finding }: Props) {
  const { uri, range, severity, suppressedBy } = finding;
  const open = () => send({ type: 'open', location: { uri, range } });
  return (
    <li class={`finding ${severity}`} data-rule={finding.rule}>
      <Icon name={severity} label={severity} />
      <div class="body">
        <button
          class="message"
          data-stop
          title={`Go to line ${range.start.line + 1}`}
          onClick={open}
        >
          <Prose text={finding.message} />
          <span class="rule">{finding.rule}</span>
        </button>
        {finding.excerpt.length > 0 && (
          <div class="excerpt" onClick={open}>
            {excerptLines(finding).map(({ number, before, marked, after }) => (
              <>
                <span class="number">{number}</span>
                <span>
                  {before}
                  <mark>{marked}</mark>
                  {after}
                </span>
              </>
            ))}
          </div>
        )}
        {finding.related.length > 0 && (
          <ul class="evidence" aria-label="Evidence">
            {finding.related.map(({ message, path, location }) => (
              <li>
                <Prose text={message} />
                {' · '}
                <Link to={location} title={path}>
                  {location.uri === uri ? 'line ' : `${splitPath(path).name}:`}
                  {location.range.start.line + 1}
                </Link>
              </li>
            ))}
          </ul>
        )}
        {suppressedBy && (
          <p class="aside">
            <Icon name="mute" />
            <span>
              {SUPPRESSIONS.get(suppressedBy.kind) ?? `Silenced by ${suppressedBy.kind}`}
              {suppressedBy.reason && `: ${suppressedBy.reason}`}
            </span>
          </p>
        )}
        {(!suppressedBy || finding.verdict) && <Verdicts finding={finding} />}
      </div>
    </li>
  );
}

const SUPPRESSIONS = new Map([
  ['noqa', 'Silenced by a noqa comment'],
  ['waiver', 'Waived in grainline.yml'],
  ['verdict', 'Dismissed in review'],
]);

const CHOICES: readonly { value: Verdict; label: string; icon: string; hint: string }[] = [
  { value: 'agree', label: 'Agree', icon: 'check', hint: 'This is a real fault' },
  { value: 'disagree', label: 'Disagree', icon: 'close', hint: 'Dismiss this finding' },
  { value: 'unclear', label: 'Unclear', icon: 'question', hint: 'It cannot be told from this' },
];

function Verdicts({ finding: { project, id, verdict } }: Props) {
  const own = verdict?.by === 'human' ? verdict : undefined;
  const record = (value: VerdictParams['verdict']) =>
    send({ type: 'verdict', params: { project, finding: id, verdict: value } });
  return (
    <>
      <div class="verdicts" role="group" aria-label="Verdict">
        {CHOICES.map(({ value, label, icon, hint }) => {
          const given = own?.value === value;
          return (
            <button
              class="toggle"
              aria-pressed={given}
              title={given ? `Given on ${dayOf(own.at)}. Press again to undo` : hint}
              onClick={() => record(given ? 'undo' : value)}
            >
              <Icon name={icon} /> {label}
            </button>
          );
        })}
      </div>
      {verdict && (!own || verdict.note) && (
        <p class="aside">
          <Icon name="comment" />
          <span>
            {!own &&
              `Marked ${verdict.value} by ${verdict.by === 'agent' ? 'an agent' : 'a label'}. `}
            {verdict.note}
          </span>
        </p>
      )}
    </>
  );
}
