import type { Named } from '../../project/node';
import { noPrimaryKeyTest } from '../../rules/practices/unclassed';
import type { Dialect } from '../../sql/dialects';
import { tokenize } from '../../sql/tokenize';
import { applied, overlap, type FileFix } from '../../text/edit';
import type { Analysis } from '../analysis';
import type { Finding, Findings } from './findings';
import { keyTestFixes } from '../practices/primary-keys';
import type { RaisedFix } from './raised';
import { templateEdits } from '../edits/template-edits';

/** The fixes that were tried on the model and cleared the finding. Each costs an analysis of it. */
export function fixesOf(shown: Finding, findings: Findings): FileFix[] {
  const { id, node } = shown;
  const { analysis } = findings;
  // The editor may show a finding that is older than the text.
  const finding = findings.about(shown).find((each) => each.id === id);
  if (finding?.rule === noPrimaryKeyTest.name) return keyTestFixes(node.id, analysis);
  return (finding?.fixes ?? []).flatMap((fix) => {
    if ('file' in fix) return fix.changesSql || keepsSql(fix, node, analysis) ? fix : [];
    return (finding && node.language === 'sql' && tried(fix, finding, findings)) || [];
  });
}

/** What a node's SQL says on each branch, apart from its layout and comments. */
export function renderedWords({ id }: Named, { project }: Analysis): string {
  const branches = project.render(id).branches ?? [];
  return branches.map(({ text }) => wordsOf(text, project.engine().dialect)).join('\n');
}

function wordsOf(sql: string, dialect: Dialect): string {
  return JSON.stringify(tokenize(sql, dialect).map(({ kind, text }) => [kind, text]));
}

function keepsSql({ file, edits }: FileFix, node: Named, analysis: Analysis): boolean {
  if (file !== node.file) return true;
  const words = () => renderedWords(node, analysis);
  return words() === analysis.host.trying(file, applied(analysis.lines(file).text, edits), words);
}

function tried(fix: RaisedFix, { node, rule }: Finding, findings: Findings): FileFix | undefined {
  const { analysis } = findings;
  const { dialect } = analysis.project.engine();
  const branch = () =>
    analysis.project.render(node.id).branches?.find(({ name }) => name === fix.branch);
  const rendered = branch();
  const lines = analysis.lines(node.file);
  if (!rendered || overlap(fix.edits.map(({ span }) => span))) return undefined;
  const edits = templateEdits(fix.edits, { lines, rendered, dialect });
  if (!edits) return undefined;

  const sql = applied(
    rendered.text,
    fix.edits.map(({ span: { start, end }, parts }) => ({
      start,
      end,
      text: parts
        .map((part) =>
          typeof part === 'string' ? part : rendered.text.slice(part.start, part.end),
        )
        .join(''),
    })),
  );
  const count = () => findings.of(node.id).filter((each) => each.rule === rule).length;
  const before = { count: count(), status: analysis.digest(node.id).status };
  const works = analysis.host.trying(
    node.file,
    applied(lines.text, edits),
    () =>
      wordsOf(branch()?.text ?? '', dialect) === wordsOf(sql, dialect) &&
      ['read', before.status].includes(analysis.digest(node.id).status) &&
      count() < before.count,
  );
  return works ? { title: fix.title, file: node.file, edits } : undefined;
}
