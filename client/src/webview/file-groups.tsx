import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { counted } from '../../../shared/src/counted';
import type { Finding, ProjectStatus } from '../../../shared/src/protocol';
import { Icon } from './elements';
import { FindingCard } from './finding-card';
import { groupByFile, splitPath } from './finding-list';

/** Rows drawn at a time: several screens' worth, however many findings there are. */
const PAGE_ROWS = 60;

interface Props {
  readonly findings: readonly Finding[];
  readonly projects: readonly ProjectStatus[];
}

/** Findings under their files. More are drawn as the end scrolls into view. */
export function FileGroups({ findings, projects }: Props) {
  const groups = useMemo(() => groupByFile(findings), [findings]);
  const [limit, setLimit] = useState(PAGE_ROWS);
  const [closed, setClosed] = useState<ReadonlySet<string>>(new Set());
  const toggle = (uri: string) => {
    const next = new Set(closed);
    if (!next.delete(uri)) next.add(uri);
    setClosed(next);
  };

  const sections = [];
  let rows = 0;
  let left = findings.length;
  for (const group of groups) {
    if (rows >= limit) break;
    const open = !closed.has(group.uri);
    const shown = open ? group.findings.slice(0, limit - rows) : [];
    rows += 1 + shown.length;
    left -= open ? shown.length : group.findings.length;
    const { folder, name } = splitPath(group.path);
    const project = projects.length > 1 && projects.find(({ root }) => root === group.project);
    sections.push(
      <section key={group.uri} class="file">
        <h3>
          <button
            class="row"
            data-stop
            title={group.path}
            aria-label={`${group.path}, ${counted(group.findings.length, 'finding')}`}
            aria-expanded={open}
            onClick={() => toggle(group.uri)}
          >
            <Icon name={open ? 'chevron-down' : 'chevron-right'} />
            <span class="name">{name}</span>
            <span class="grow muted">{project ? `${project.name} · ${folder}` : folder}</span>
            <span class="badge">{group.findings.length}</span>
          </button>
        </h3>
        <ul>
          {shown.map((finding) => (
            <FindingCard key={finding.id} finding={finding} />
          ))}
        </ul>
      </section>,
    );
  }
  return (
    <>
      {sections}
      {left > 0 && <More key={limit} left={left} show={() => setLimit(limit + PAGE_ROWS)} />}
    </>
  );
}

function More({ left, show }: { readonly left: number; readonly show: () => void }) {
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => {
      if (entries.some((entry) => entry.isIntersecting)) show();
    });
    if (button.current) observer.observe(button.current);
    return () => observer.disconnect();
  }, [show]);
  return (
    <button ref={button} class="link more" onClick={show}>
      Show more ({left.toLocaleString('en')} left)
    </button>
  );
}
