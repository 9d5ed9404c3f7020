import { PRACTICES } from '../../server/src/workspace/practices/breaches';
import { practiceFindings } from '../../server/src/workspace/practices/findings';
import { projectWith, ROOT, type TestProject } from '../support/project';

export type Files = Readonly<Record<string, string>>;

export const PROJECT = 'name: store\nprofile: store\nmodels:\n  +materialized: table\n';

export const SOURCES = `sources:
  - name: app
    tables:
      - name: a
      - name: b
`;

/**
 * Models by their path under `models`, each with what it reads: `{ 'marts/fct_x': 'stg_a app.b' }`.
 * A key with an extension is a file, from the project's root.
 */
export function graph(given: Files): Files {
  const call = (name: string) =>
    name.includes('.') ? `source('${name.replace('.', "', '")}')` : `ref('${name}')`;
  const files = Object.entries(given).map(([path, text]): [string, string] => {
    if (/\.\w+$/.test(path)) return [path, text];
    const selects = text
      .split(' ')
      .filter(Boolean)
      .map((name) => `select id from {{ ${call(name)} }}`);
    return [`models/${path}.sql`, selects.join('\nunion all ') || 'select 1 as id'];
  });
  return {
    'dbt_project.yml': PROJECT,
    'models/staging/app/sources.yml': SOURCES,
    ...Object.fromEntries(files),
  };
}

export function withVars(vars: string): Files {
  return { 'dbt_project.yml': `${PROJECT}vars: { ${vars} }\n` };
}

export function practised(given: Files, project: TestProject = projectWith(graph(given))) {
  const { found, failures } = practiceFindings(project.findings, PRACTICES, () => true);
  if (failures.length > 0) throw new Error(JSON.stringify(failures));
  return found.map(({ finding, basis }) => {
    const { file, start, end } = finding.place;
    const underlined = project.analysis.lines(file).text.slice(start, end);
    return {
      ...finding,
      ...basis,
      shown: `${finding.node.label} @ ${underlined || file.slice(ROOT.length + 1)}`,
    };
  });
}

/** "subject @ what is underlined", or the file if that is its start. */
export function found(rule: string, given: Files): string[] {
  return practised(given).flatMap((each) => (each.rule === rule ? each.shown : []));
}
